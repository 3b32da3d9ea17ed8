#include "replay/format/rank.hpp"

#include <cstdlib>
#include <initializer_list>

#include "device/support/format.hpp"

namespace hiptape {
namespace {

std::string_view first_set(std::initializer_list<const char*> variables) {
  for (const char* name : variables) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return {};
}

}  // namespace

// Slurm's comes last, since mpirun inside an allocation leaves it set to something else.
std::string_view own_rank() { return first_set({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}); }

bool job_has_several_ranks() {
  const std::string_view size = first_set({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  return !size.empty() && size != "1";
}

std::string expand_trace_name(std::string_view pattern) {
  std::string name;
  for (std::string_view rest = pattern; !rest.empty();) {
    std::size_t used = 2;
    if (rest.starts_with("%r")) {
      name += own_rank().empty() ? "0" : own_rank();
    } else if (rest.starts_with("%q{") && rest.find('}') != std::string_view::npos) {
      used = rest.find('}') + 1;
      const std::string variable(rest.substr(3, used - 4));
      const std::string_view value = first_set({variable.c_str()});
      if (value.empty()) throw Failure("the trace name {} uses {}, which is not set", pattern, variable);
      name += value;
    } else {
      used = rest.starts_with("%%") ? 2 : 1;
      name += rest.front();
    }
    rest.remove_prefix(used);
  }
  return name;
}

}  // namespace hiptape
