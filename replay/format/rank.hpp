// This process's place in an MPI or Slurm job.
#pragma once

#include <string>
#include <string_view>

namespace hiptape {

// Empty outside such a job.
std::string_view own_rank();
bool job_has_several_ranks();

// Replaces %r with the rank (0 outside a job), %q{NAME} with that variable's value and %% with %. Throws Failure.
std::string expand_trace_name(std::string_view pattern);

}  // namespace hiptape
