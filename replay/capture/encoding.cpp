#include "replay/capture/encoding.hpp"

#include "device/api/roles.hpp"
#include "device/support/digest.hpp"

namespace hiptape {
namespace {

constexpr Word kUnregistered = 1;  // No identity has this value.
constexpr Word kMarker = 0xa5c3'96e1'5a3c'69e7;

bool takes_marker(const Param& param) {
  return param.is_output() && param.pass != Pass::in_out && param.count == nullptr &&
         param.element_size <= sizeof(Word);
}

Bytes string_at(Word pointer) { return text_bytes(pointer_to<const char>(pointer)); }

class InputEncoder {
 public:
  InputEncoder(const Call& call, Runtime& runtime, NameListener& names, Words& words)
      : call_(call), runtime_(runtime), names_(names), words_(words) {}

  void run() {
    const Api& api = call_.api;
    words_.truncate(0);
    Word* next = words_.extend(Record::kHeaderWords + api.words);
    next = std::fill_n(next, Record::kHeaderWords, 0);
    bool has_notes = false;
    const Word* arg = call_.args;
    for (const Param& param : api.params) {
      if (param.pass == Pass::value) {
        *next++ = canonical(param.fields[0].kind, *arg);
      } else if (param.pass == Pass::copy && param.fields.data() == role::dim3::fields) {  // Two in each launch.
        const Dim3& size = *pointer_to<const Dim3>(*arg);
        *next++ = size.x;
        *next++ = size.y;
        *next++ = size.z;
      } else if (param.pass == Pass::copy) {
        for (const Field& field : param.fields) *next++ = canonical(field.kind, field.read(pointer_to(*arg)));
      } else {
        *next++ = *arg != 0 ? 1 : 0;
        has_notes |= *arg != 0 && param.pass != Pass::out;
      }
      ++arg;
    }
    for (std::size_t i = 0; has_notes && i < api.params.size(); ++i) add_pointee(i);
    if (kernel_ != nullptr && (params_ != nullptr || extra_ != nullptr)) add_kernel_arguments();
    words_[Record::kHead] =
        Record::head(words_.size(), api.id, call_.per_thread_stream ? Word{Record::kPerThreadStream} : 0);
  }

 private:
  // Takes out of a value what differs between two runs of one program.
  Word canonical(Kind kind, Word value) {
    if (kind < Kind::kernel || value == 0) return value;
    switch (kind) {
      case Kind::kernel:
      case Kind::function: return function_identity(kind, value);
      case Kind::symbol: return symbol_identity(value);
      case Kind::kernel_params: params_ = from_word<void**>(value); return 1;
      case Kind::kernel_extra: extra_ = from_word<void**>(value); return 1;
      default: return 1;
    }
  }

  Word function_identity(Kind kind, Word key) {
    const Function* function = runtime_.find_function(*call_.thread, kind, key);
    if (function == nullptr) return kUnregistered;
    kernel_ = function->kernel;
    names_.named(*kernel_);
    return kernel_->identity;
  }

  Word symbol_identity(Address key) {
    Kernel entry;
    {
      const std::scoped_lock lock(runtime_.mutex);
      const Symbol* symbol = runtime_.program.symbol_at(key);
      if (symbol == nullptr) return kUnregistered;
      entry.name = symbol->name;
    }
    entry.identity = identity_of(entry.name);
    names_.named(entry);
    return entry.identity;
  }

  void add_pointee(std::size_t index) {
    const Param& param = call_.api.params[index];
    if (call_.args[index] == 0) return;
    if (param.pass == Pass::text || param.pass == Pass::path) {
      add_note(words_, NoteKind::text, index, string_at(call_.args[index]));
    }
    if (param.pass != Pass::in && param.pass != Pass::in_out) return;
    const Bytes elements = call_.pointee(index);
    const std::size_t count = elements.size() / param.element_size;
    words_.add(note_head(NoteKind::elements, index, count * param.fields.size() * sizeof(Word)));
    for (std::size_t i = 0; i < count; ++i) {
      for (const Field& field : param.fields) {
        const Word value = field.is_result ? 0 : canonical(field.kind, field.read(&elements[i * param.element_size]));
        words_.add(field.kind == Kind::kernel_params && value != 0 && i + 1 < count ? arguments_digest() : value);
      }
    }
  }

  // A record holds one kernel's arguments. In a launch on several devices those are the last one's.
  Word arguments_digest() const {
    if (kernel_ == nullptr) return 1;
    const KernelArguments arguments(params_, nullptr);
    std::vector<std::byte> block(arguments.packed_size(*kernel_));
    arguments.pack(*kernel_, block.data());
    return hash64(block, 0) | 1;
  }

  void add_kernel_arguments() {
    const KernelArguments arguments(params_, extra_);
    const std::size_t size = arguments.packed_size(*kernel_);
    words_.add(note_head(NoteKind::kernel_arguments, 0, size));
    Word* block = words_.extend(words_for(size));
    std::fill_n(block, words_for(size), 0);
    arguments.pack(*kernel_, reinterpret_cast<std::byte*>(block));
  }

  const Call& call_;
  Runtime& runtime_;
  NameListener& names_;
  Words& words_;
  const Kernel* kernel_ = nullptr;
  void** params_ = nullptr;
  void** extra_ = nullptr;
};

}  // namespace

[[gnu::hot]] void encode_inputs(const Call& call, Runtime& runtime, NameListener& names, Words& words) {
  InputEncoder(call, runtime, names, words).run();
}

void OutputWatch::mark() {
  for (std::size_t i = 0; i < call_.api.params.size(); ++i) {
    if (!takes_marker(call_.api.params[i]) || call_.args[i] == 0) continue;
    const MutableBytes output = call_.pointee(i);
    std::memcpy(&originals_[i], output.data(), output.size());
    std::memcpy(output.data(), &kMarker, output.size());
  }
}

void OutputWatch::add_notes(Words& words) const {
  const Api& api = call_.api;
  if (api.returns == Returns::text && call_.result != 0) {
    add_note(words, NoteKind::output, Note::kResult, string_at(call_.result));
  }
  if (!api.has_outputs) return;
  const bool succeeded = call_.result == 0 || (api.returns != Returns::status && api.returns != Returns::smi_status);
  for (std::size_t i = 0; i < api.params.size(); ++i) {
    const Param& param = api.params[i];
    if (!param.is_output() || call_.args[i] == 0) continue;
    const MutableBytes output = call_.pointee(i);
    if (takes_marker(param) && std::memcmp(output.data(), &kMarker, output.size()) == 0) {
      std::memcpy(output.data(), &originals_[i], output.size());
    } else if (param.pass == Pass::text_out) {
      if (const Word text = load<Word>(output.data())) add_note(words, NoteKind::output, i, string_at(text));
    } else if (param.pass == Pass::list_out) {
      const std::size_t size = succeeded ? param.count(call_) * param.element_size : 0;
      if (size > 0) add_note(words, NoteKind::output, i, {load<const std::byte*>(output.data()), size});
    } else if (param.fields[0].kind == Kind::chars && param.element_size == 1) {
      // What lies past the string's end is the program's own.
      const std::size_t length =
          strnlen(as_text(output).data(), output.size());  // NOLINT(bugprone-suspicious-stringview-data-usage)
      if (succeeded) add_note(words, NoteKind::output, i, output.first(std::min(length + 1, output.size())));
    } else if (succeeded || takes_marker(param)) {
      add_note(words, NoteKind::output, i, output);
    }
  }
}

}  // namespace hiptape
