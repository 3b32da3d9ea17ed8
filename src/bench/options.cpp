#include "src/bench/options.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "src/bench/names.hpp"

namespace hiptape::bench {
namespace {

using Form = Option::Form;
using Apply = decltype(Option::apply);

template <typename Number>
std::optional<Number> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Parsers: text to value.

template <typename Integer, Integer kLeast = 0>
Integer integer(std::string_view text) {
  const auto value = to_number<Integer>(text);
  if (value && *value >= kLeast) return *value;
  throw UsageError(fmt::format("expected a whole number from {} to {}", kLeast, std::numeric_limits<Integer>::max()));
}

double real(std::string_view text) {
  const auto value = to_number<double>(text);
  if (value && std::isfinite(*value)) return *value;
  throw UsageError("expected a finite number");
}

template <const auto& kNames>
auto one_of(std::string_view text) {
  std::string choices;
  for (const auto& name : kNames) {
    if (same_name(name.text, text)) return name.value;
    choices += fmt::format(" {}", name.text);
  }
  throw UsageError("not supported; the choices are" + choices);
}

constexpr auto size = integer<std::int64_t>;
constexpr auto boolean = one_of<kBooleans>;
constexpr auto data_type = one_of<kDataTypes>;

/// Logs spell a type that was never set in several ways.
std::optional<DataType> unused_type(std::string_view text) {
  if (text.empty() || text == "default" || text == "invalid" || text.starts_with("non-supported")) return std::nullopt;
  return data_type(text);
}

// Effects: what to do with an option's text.

template <typename Field, typename Value>
Apply set(Field Request::*field, Value (*parse)(std::string_view)) {
  return [=](Request& request, std::string_view text) { request.*field = parse(text); };
}

template <typename Part, typename Field, typename Value>
Apply set(Part Request::*part, Field Part::*field, Value (*parse)(std::string_view)) {
  return [=](Request& request, std::string_view text) { request.*part.*field = parse(text); };
}

template <typename Field, typename Value>
Apply set(Field Settings::*field, Value (*parse)(std::string_view)) {
  return set(&Request::settings, field, parse);
}

/// Several keys ask for verification, and one that is off must not cancel another.
void ask_to_verify(Request& request, std::string_view text) { request.settings.verify |= boolean(text); }

void ignore(Request& /*request*/, std::string_view /*text*/) {}

/// For a feature that is not supported: passes only a value that leaves it off.
Apply only(std::vector<std::string_view> harmless) {
  return [harmless = std::move(harmless)](Request&, std::string_view text) {
    const auto matches = [&](std::string_view value) {
      return same_name(value, text) || (value == "0" && to_number<double>(text) == 0.0);
    };
    if (std::ranges::none_of(harmless, matches)) throw UsageError("not supported");
  };
}

std::vector<Option> supported_options() {
  using Matrix = Request::Matrix;
  using enum Form;
  return {
      {{"m", "sizem"}, kFirstValue, set(&Request::m, size), "Rows of op(A), C and D [128]"},
      {{"n", "sizen"}, kFirstValue, set(&Request::n, size), "Columns of op(B), C and D [128]"},
      {{"k", "sizek"}, kFirstValue, set(&Request::k, size), "Columns of op(A) and rows of op(B) [128]"},
      {{"batch_count", "batch"}, kValue, set(&Request::batch_count, integer<std::int32_t, 1>), "Batches [1]"},
      {{"transA"}, kValue, set(&Request::trans_a, one_of<kTransposes>), "N, T or C [N]"},
      {{"transB"}, kValue, set(&Request::trans_b, one_of<kTransposes>), "N, T or C [N]"},
      {{"alpha"}, kValue, set(&Request::alpha, real), "Scales op(A) * op(B) [1]"},
      {{"beta"}, kValue, set(&Request::beta, real), "Scales C [0]"},
      {{"lda"}, kFirstValue, set(&Request::a, &Matrix::ld, size), "Leading dimension of A; raised to its rows"},
      {{"ldb"}, kFirstValue, set(&Request::b, &Matrix::ld, size), "Likewise for B"},
      {{"ldc"}, kFirstValue, set(&Request::c, &Matrix::ld, size), "Likewise for C"},
      {{"ldd"}, kFirstValue, set(&Request::d, &Matrix::ld, size), "Likewise for D"},
      {{"stride_a"}, kFirstValue, set(&Request::a, &Matrix::stride, size), "Batch stride of A; raised to ld * columns"},
      {{"stride_b"}, kFirstValue, set(&Request::b, &Matrix::stride, size), "Likewise for B"},
      {{"stride_c"}, kFirstValue, set(&Request::c, &Matrix::stride, size), "Likewise for C"},
      {{"stride_d"}, kFirstValue, set(&Request::d, &Matrix::stride, size), "Likewise for D"},
      {{"any_stride"}, kFlag, set(&Request::any_stride, boolean), "Do not raise strides; 0, the default, broadcasts"},
      {{"swizzleA", "swizzle_a"}, kFlag, set(&Request::swizzle_a, boolean), "Store A in hipBLASLt's COL16 order"},
      {{"precision", "r"},
       kValue,
       set(&Request::precision, data_type),
       "f64_r f32_r f16_r bf16_r f8_r bf8_r f8_fnuz_r bf8_fnuz_r i8_r [f16_r]"},
      {{"a_type"}, kValue, set(&Request::a, &Matrix::type, data_type), "Type of A [the precision]"},
      {{"b_type"}, kValue, set(&Request::b, &Matrix::type, data_type), "Likewise for B"},
      {{"c_type"}, kValue, set(&Request::c, &Matrix::type, data_type), "Likewise for C; may also be i32_r"},
      {{"d_type"}, kValue, set(&Request::d, &Matrix::type, data_type), "Likewise for D; must be C's"},
      {{"compute_type"},
       kValue,
       set(&Request::compute_type, one_of<kComputeTypes>),
       "f32_r, f64_r or i32_r [as the inputs need]"},
      {{"initialization"},
       kValue,
       set(&Request::initialization, one_of<kInitializations>),
       "hpl rand_int trig_float special zero uniform_01 uniform_low_precision integer_exact fp16_accumulator_probe "
       "[hpl; in YAML rand_int]"},
      {{"host_init"}, kFlag, set(&Settings::host_init, boolean), "Fill the matrices on the host, not in a kernel"},
      {{"iters", "i"}, kValue, set(&Settings::iters, integer<int>), "Timed launches [10]"},
      {{"cold_iters", "j"}, kValue, set(&Settings::cold_iters, integer<int>), "Launches before the timed ones [2]"},
      {{"rotating"},
       kValue,
       set(&Settings::rotating_mib, integer<std::int32_t>),
       "MiB of copies of the matrices to cycle through [0]"},
      {{"use_gpu_timer"}, kFlag, set(&Settings::use_gpu_timer, boolean), "Time with events, not the host's clock"},
      {{"verify", "v"}, kFlag, ask_to_verify, "Check each solution's result against CBLAS"},
      {{"algo_method"},
       kValue,
       set(&Settings::algo_method, one_of<kAlgoMethods>),
       "heuristic, all or index [heuristic]"},
      {{"solution_index"},
       kValue,
       set(&Settings::solution_index, integer<int, -1>),
       "With --algo_method index: the one solution to run"},
      {{"requested_solution", "requested_solution_num"},
       kValue,
       set(&Settings::requested_solutions, integer<int, -1>),
       "With --algo_method heuristic: the most solutions to run [all]"},
      {{"print_kernel_info"}, kFlag, set(&Settings::print_kernel_info, boolean), "Print each solution's name and grid"},
      {{"log_function_name"}, kFlag, set(&Settings::log_function_name, boolean), "Start each row with matmul"},
      {{"fault_solution"},
       kValue,
       set(&Settings::fault_solution, integer<int>),
       "Give this solution a null D, so that its kernel really faults"},

      {{"norm_check"}, kFlag, ask_to_verify},
      {{"allclose_check"}, kFlag, ask_to_verify},
      {{"unit_check"}, kFlag, ask_to_verify},
      {{"scale_type"}, kValue, set(&Request::scale_type, unused_type)},
      {{"bias_type"}, kValue, set(&Request::bias_type, unused_type)},
      {{"aux_type"}, kValue, set(&Request::aux_type, unused_type)},
      {{"function", "f"}, kValue, only({"matmul"})},
      {{"api_method"}, kValue, only({"c", "mix", "cpp", "0", "1", "2"})},
      {{"activation_type"}, kValue, only({"none"})},
  };
}

std::vector<Option> all_options() {
  std::vector<Option> table = supported_options();
  const auto add = [&](Form form, const Apply& apply, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) table.push_back({{name}, form, apply});
  };
  // Labels, and details of features that are refused below.
  add(Form::kValue, ignore,
      {"name", "category", "call_count", "solution_Name", "kernel_name", "workspace", "lde", "stride_e", "bias_source",
       "bias_stride", "activation_arg1", "activation_arg2", "scaleABlockRowSize", "scaleABlockColSize",
       "scaleBBlockRowSize", "scaleBBlockColSize"});
  // Features that are not supported.
  add(Form::kValue, only({"0"}), {"alphai", "betai", "batch_mode", "splitk", "wgm", "skip_slow_solution_ratio"});
  add(Form::kOptionalValue, only({"0", "false"}), {"scaleA", "scaleB", "scaleC", "scaleD"});
  add(Form::kValue, only({}), {"compute_input_typeA", "compute_input_typeB", "function_filter", "data"});
  add(Form::kFlag, only({"0", "false", "no", "off"}),
      {"swizzleB", "swizzle_b", "bias_vector", "scaleAlpha_vector", "amaxScaleA", "amaxScaleB", "amaxD", "use_e",
       "gradient", "grouped_gemm", "use_user_args", "c_equal_d", "HMM", "flush", "ulp", "dump_matrix", "adaptive"});
  return table;
}

}  // namespace

const std::vector<Option>& options() {
  static const std::vector<Option> kOptions = all_options();
  return kOptions;
}

const Option* find_option(std::string_view name) {
  for (const Option& option : options()) {
    if (std::ranges::any_of(option.names, [&](std::string_view known) { return same_name(known, name); })) {
      return &option;
    }
  }
  return nullptr;
}

}  // namespace hiptape::bench
