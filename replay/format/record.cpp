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
  Word identity = 0;
  for_each_input(record, [&](const Input& input) {
    if (identity == 0 && (input.field.kind == Kind::kernel || input.field.kind == Kind::function)) {
      identity = input.value;
    }
  });
  return identity;
}

}  // namespace hiptape
