// hipblaslt-bench's spellings of enumerations.
#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

#include "src/bench/request.hpp"

namespace hiptape::bench {

template <typename Value>
struct Name {
  std::string_view text;
  Value value;
};

// A value's first name is the one that is printed.

inline constexpr Name<DataType> kDataTypes[] = {
    {"f64_r", DataType::kF64},
    {"f32_r", DataType::kF32},
    {"f16_r", DataType::kF16},
    {"bf16_r", DataType::kBf16},
    {"f8_r", DataType::kE4M3},
    {"bf8_r", DataType::kE5M2},
    {"f8_fnuz_r", DataType::kE4M3Fnuz},
    {"bf8_fnuz_r", DataType::kE5M2Fnuz},
    {"i8_r", DataType::kI8},
    {"i32_r", DataType::kI32},
    {"d", DataType::kF64},
    {"s", DataType::kF32},
    {"h", DataType::kF16},
    {"i8", DataType::kI8},
    {"i", DataType::kI32},
};

inline constexpr Name<DataType> kComputeTypes[] = {
    {"f64_r", DataType::kF64},   {"f32_r", DataType::kF32},   {"i32_r", DataType::kI32},
    {"c_f64_r", DataType::kF64}, {"c_f32_r", DataType::kF32}, {"c_i32_r", DataType::kI32},
    {"d", DataType::kF64},       {"s", DataType::kF32},       {"i", DataType::kI32},
};

inline constexpr Name<Initialization> kInitializations[] = {
    {"hpl", Initialization::kHpl},
    {"rand_int", Initialization::kRandInt},
    {"trig_float", Initialization::kTrigFloat},
    {"special", Initialization::kSpecial},
    {"zero", Initialization::kZero},
    {"uniform_01", Initialization::kUniform01},
    {"uniform_low_precision", Initialization::kUniformLowPrecision},
    {"integer_exact", Initialization::kIntegerExact},
    {"fp16_accumulator_probe", Initialization::kFp16AccumulatorProbe},
};

inline constexpr Name<Transpose> kTransposes[] = {
    {"N", Transpose::kNone}, {"T", Transpose::kTranspose}, {"C", Transpose::kConjugate}};

inline constexpr Name<AlgoMethod> kAlgoMethods[] = {
    {"heuristic", AlgoMethod::kHeuristic}, {"all", AlgoMethod::kAll}, {"index", AlgoMethod::kIndex},
    {"0", AlgoMethod::kHeuristic},         {"1", AlgoMethod::kAll},   {"2", AlgoMethod::kIndex},
};

inline constexpr Name<bool> kBooleans[] = {{"true", true}, {"false", false}, {"1", true},  {"0", false},
                                           {"yes", true},  {"no", false},    {"on", true}, {"off", false}};

inline std::string_view name_of(DataType type) {
  return std::ranges::find(kDataTypes, type, &Name<DataType>::value)->text;
}

inline std::string_view name_of(Transpose transpose) {
  return std::ranges::find(kTransposes, transpose, &Name<Transpose>::value)->text;
}

/// Names are matched in any letter case.
inline bool same_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

}  // namespace hiptape::bench
