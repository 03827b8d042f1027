#include "Analysis/Filter.h"

#include "Analysis/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fnmatch.h>

using namespace llvm;

namespace pm {
namespace {

/// The words of a line, up to a comment. Backslashes stay, for fnmatch.
std::vector<std::string> wordsOf(StringRef Line) {
  std::vector<std::string> Words(1);
  for (size_t I = 0; I < Line.size() && Line[I] != '#'; ++I) {
    if (isSpace(Line[I])) {
      Words.emplace_back();
      continue;
    }
    if (Line[I] == '\\' && I + 1 < Line.size())
      Words.back() += Line[I++];
    Words.back() += Line[I];
  }
  erase_if(Words, [](const std::string &Word) { return Word.empty(); });
  return Words;
}

struct FilterParser {
  std::vector<Filter::Rule> &FileRules;
  std::vector<Filter::Rule> &RegionRules;
  std::vector<Filter::Rule> *Block = nullptr;
  bool HasAction = false;
  bool Include = false;
  bool Mangled = false;

  /// Returns what is wrong with the word, or null.
  const char *accept(StringRef Word) {
    // Only the block keywords are safe to take in any case: a function may well
    // be called `include`.
    const std::string Upper = Word.upper();
    const bool Files = StringRef(Upper).contains("_FILE_");
    auto *Named = Files ? &FileRules : &RegionRules;
    if (Upper == "SCOREP_FILE_NAMES_BEGIN" ||
        Upper == "SCOREP_REGION_NAMES_BEGIN") {
      HasAction = Mangled = false;
      return std::exchange(Block, Named) ? "begins inside another block"
                                         : nullptr;
    }
    if (Upper == "SCOREP_FILE_NAMES_END" || Upper == "SCOREP_REGION_NAMES_END")
      return std::exchange(Block, nullptr) == Named
                 ? nullptr
                 : "ends a block that has not begun";
    if (!Block)
      return "stands outside SCOREP_REGION_NAMES_BEGIN and "
             "SCOREP_FILE_NAMES_BEGIN blocks";
    return acceptInBlock(Word, Upper);
  }

  const char *acceptInBlock(StringRef Word, StringRef Upper) {
    const StringRef Keyword = HasAction ? Word : Upper;
    if (Keyword == "INCLUDE" || Keyword == "EXCLUDE") {
      HasAction = true;
      Include = Keyword == "INCLUDE";
      Mangled = false;
    } else if (Keyword == "MANGLED" || Keyword == "DEMANGLED") {
      Mangled = Keyword == "MANGLED";
    } else if (!HasAction) {
      return "needs INCLUDE or EXCLUDE before it";
    } else {
      Block->push_back({Word.str(), Include, Mangled});
    }
    return nullptr;
  }
};

bool matchesAny(const Filter::Rule &Rule, ArrayRef<std::string> Names) {
  return any_of(Names, [&](const std::string &Name) {
    return fnmatch(Rule.Pattern.c_str(), Name.c_str(), 0) == 0;
  });
}

} // namespace

Expected<Filter> Filter::load(StringRef Path) {
  const auto Fail = [&](const Twine &Cause) {
    return createStringError(inconvertibleErrorCode(),
                             "PM_FILTER: " + Path + ":" + Cause);
  };
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return Fail(" " + Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  std::string Converted;
  const ArrayRef<char> Bytes(Text.data(), Text.size());
  if (hasUTF16ByteOrderMark(Bytes) && Text.size() % 2 == 0 &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xEF\xBB\xBF");

  Filter Result;
  FilterParser Parser{Result.FileRules, Result.RegionRules};
  const char LineEnd = Text.contains('\n') ? '\n' : '\r';
  unsigned LineNumber = 0;
  while (!Text.empty()) {
    StringRef Line;
    std::tie(Line, Text) = Text.split(LineEnd);
    ++LineNumber;
    for (const std::string &Word : wordsOf(Line))
      if (const char *Fault = Parser.accept(Word))
        return Fail(Twine(LineNumber) + ": '" + StringRef(Word).take_front(80) +
                    "' " + Fault);
  }
  if (Parser.Block)
    return Fail(Twine(LineNumber) + ": the file ends inside a block");
  return Result;
}

Filter::Verdict Filter::judge(const Function &F) const {
  for (const Rule &R : reverse(FileRules)) {
    if (!matchesAny(R, {sourceFile(F), absoluteSourceFile(F)}))
      continue;
    if (!R.Include)
      return Verdict::Exclude;
    break;
  }
  if (RegionRules.empty())
    return Verdict::Default;
  const std::vector<std::string> Symbols = {F.getName().str(), regionName(F)};
  const std::vector<std::string> Readable = readableNames(F);
  for (const Rule &R : reverse(RegionRules)) {
    if (!matchesAny(R, R.Mangled ? Symbols : Readable))
      continue;
    if (!R.Include)
      return Verdict::Exclude;
    // `INCLUDE *` is how Score-P's users write "the default".
    return R.Pattern == "*" ? Verdict::Default : Verdict::Include;
  }
  return Verdict::Default;
}

} // namespace pm
