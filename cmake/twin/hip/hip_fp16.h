// __half has the same name, layout and intrinsics on both platforms.
#pragma once

#include <cuda_fp16.h>
