#include "replay/format/record.hpp"

namespace hiptape {

bool Record::is_well_formed(WordSpan words) {
  if (words.size() < kHeaderWords || size_in(words[kHead]) != words.size()) return false;
  const Api* api = find_api(api_in(words[kHead]));
  if (api == nullptr || (words[kHead] & flag_bits(kTaken | kDelivered)) != 0) return false;
  std::size_t next = kHeaderWords + api->words;
  while (next < words.size()) next += 1 + words_for(words[next] >> 16);
  return next == words.size();
}

Word kernel_of(const Record& record) {
  const auto is_kernel = [](const Field& field) { return field.kind == Kind::kernel || field.kind == Kind::function; };
  // A launch has it first.
  const std::span<const Param> params = record.api().params;
  if (!params.empty() && params[0].pass == Pass::value && is_kernel(params[0].fields[0]) && record.params()[0] != 0) {
    return record.params()[0];
  }
  Word identity = 0;
  for_each_input(record, [&](const Input& input) {
    if (identity == 0 && is_kernel(input.field)) identity = input.value;
  });
  return identity;
}

}  // namespace hiptape
