#include "src/shim/settings.hpp"

#include <charconv>

#include "device/support/text.hpp"
#include "replay/link/protocol.hpp"

namespace hiptape {

// The words of a message, in hexadecimal with commas between them.
Settings Settings::from_environment() {
  const char* text = std::getenv(kVariable);
  if (text == nullptr) return {};
  Words words;
  for (const std::string_view digits : split(text, ',')) {
    if (std::from_chars(digits.data(), digits.data() + digits.size(), *words.extend(1), 16).ec != std::errc()) {
      throw Failure("{} is malformed; only hiptape should set it", kVariable);
    }
  }
  WordReader reader(words.span());
  return read<Settings>(reader);
}

std::string Settings::encoded() const {
  const Words words = message_of(*this);
  std::vector<std::string> digits;
  for (const Word word : words.span()) digits.push_back(formatted("{:x}", word));
  return join(digits, ",");
}

}  // namespace hiptape
