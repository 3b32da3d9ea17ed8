# The messages in a trace's chunks. docs/trace-format.md describes the file around them.
# This schema only grows: never renumber or remove a field.
@0xd6f1c3a98b7e5244;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("hiptape::schema");

# The payload of an `entries` chunk.
struct Entries {
  session @0 :Session;
  processes @1 :List(Process);
  devices @2 :List(Devices);
  lanes @3 :List(Lane);
  endedLanes @4 :List(UInt32);
  kernels @5 :List(Kernel);
  ending @6 :Ending;
}

struct Session {
  toolVersion @0 :Text;
  backend @1 :Text;
  program @2 :Text;
  monotonicStart @3 :Int64;  # Nanoseconds.
  realtimeStart @4 :Int64;
  injected @5 :Text;  # The rules of --inject, one on each line.
}

struct Process {
  id @0 :UInt32;
  parent @1 :UInt32;
  forkNumber @2 :UInt32;
  program @3 :Text;
  argumentsDigest @4 :UInt64;
  rank @5 :Text;
  hipVersion @6 :Int32;
  rules @7 :Int32;
  readsClockEarly @8 :Bool;
}

struct Devices {
  process @0 :UInt32;
  profiles @1 :List(List(Text));  # For each device, PROPERTY=VALUE.
}

struct Lane {
  id @0 :UInt32;
  process @1 :UInt32;
  threadKey @2 :UInt64;
  isCallbacks @3 :Bool;
}

# A kernel, or a device variable, which has only a name.
struct Kernel {
  identity @0 :UInt64;
  name @1 :Text;
  codeDigest @2 :UInt64;
  arguments @3 :List(Argument);

  struct Argument {
    offset @0 :UInt32;
    size @1 :UInt32;
    isPointer @2 :Bool;
  }
}

struct Ending {
  status @0 :Int32;
  signal @1 :Int32;
  simulated @2 :Bool;
}

# The payload of a `records` chunk: consecutive records of one lane, grouped so that like words lie together.
struct Records {
  order @0 :Data;  # For each record, the index of its series, as a varint.
  series @1 :List(Series);

  # Records with the same first word, and so of one size.
  struct Series {
    head @0 :UInt64;
    count @1 :UInt32;
    columns @2 :Data;  # One for each further word.
  }
}
