hipcc --offload-arch=gfx942 /opt/tests/programs/ring.hip -o ring
round_trip --device mi300x --device-count 8 -- ./ring
holds out '^device 7, gfx942.*, has 1234$'
