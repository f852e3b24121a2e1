#include "scaffold/named_functions.hpp"

#include <map>

#include "base/file_set.hpp"
#include "base/text.hpp"

namespace homeroom::scaffold {
namespace {

constexpr std::size_t most_functions = 100;
constexpr std::size_t most_mentions = 5000;
constexpr std::size_t context_bytes = 200;

// How well a mention shows the parameters; the best one is kept.
enum class Shown { nothing, example, names, definition };

enum class Cue { none, write, use };

// The words around a mention, in lower case, cut at the ends of its sentence.
struct Surroundings {
  std::string before;
  std::string after;
  Cue cue = Cue::none;
};

Cue last_cue(std::string_view text) {
  static const Pattern cue{
      R"(\b(?:(implement|define|write|rewrite|create|complete|fill in|finish|named|called|signature)(?:s|ed|ing)?)"
      R"(|(us(?:e|es|ing)|call(?:s|ing)?|via|like|run|such as|e\.g|see|provided?|given|built-in|try|import|with the|type|has an?))\b)"};
  const auto cues = cue.find_all(text);
  return cues.empty() ? Cue::none : cues.back()[1].empty() ? Cue::use : Cue::write;
}

Surroundings surroundings(const brief::Passage& passage, std::string_view mention) {
  static const Pattern sentence_end{R"(([^g][.!?]|\w\wg\.)\s)"};
  const std::string_view text = passage.text;
  const std::size_t start = start_in(text, mention);
  const std::size_t from = prefix_of_bytes(text, start - std::min(start, context_bytes)).size();
  Surroundings around{ascii_lower(text.substr(from, start - from)),
                      ascii_lower(prefix_of_bytes(text.substr(end_in(text, mention)), 60))};
  const auto ends = sentence_end.find_all(around.before);
  if (!ends.empty()) around.before.erase(0, end_in(around.before, ends.back()[0]));
  // The first word of a list item continues the sentence that introduces the list.
  if (from == 0 && ends.empty() && trim(around.before, " `").empty()) {
    around.before = ascii_lower(passage.lead_in) + ' ' + around.before;
  }
  around.cue = last_cue(around.before);
  return around;
}

bool looks_like_code(std::string_view name) {
  static const Pattern compound{R"(_|^[a-z]+[A-Z]|^[a-z]+\d+$)"};
  return compound.found_in(name);
}

class Finder {
 public:
  explicit Finder(const Language& language)
      : language_{language},
        syntax_{language},
        definition_{language.definition},
        library_{language.words("library_functions")} {}

  void read(const brief::Passage& passage) {
    if (passage.is_code) return read_code(passage.text);
    static const Pattern mention{
        R"((`?)(def +)?([\w.:$%@-]*\w)\(((?:[^()`]|\([^()`]*\))*)\)|`([^`]*)`)"
        R"(|(?i:\b(?:function names?:|functions? (?:named|called):?|implement (?:the )?functions?:?) +)(\w+(?:(?:,? and |, ?| or )\w+)*)(\(?))"};
    for (std::size_t from = 0; mentions_++ < most_mentions;) {
      const auto found = mention.find(passage.text, from);
      if (!found) break;
      const Pattern::Match& match = *found;
      from = end_in(passage.text, match[0]);
      if (!match[6].empty()) {
        const auto names = split(match[6], ", ");
        // If the last one shows its parameters, it is read again as a call.
        if (!match[7].empty()) from -= names.back().size() + 1;
        if (surroundings(passage, match[0]).cue == Cue::use) continue;
        for (const auto& name : names) add(name, "", Shown::nothing);
      } else if (!match[3].empty()) {
        read_call(match, surroundings(passage, match[0]));
        if (!match[1].empty())
          from = std::min(passage.text.find('`', from), passage.text.size()) + 1;
      } else {
        read_lone_name(match[5], passage, match[0]);
      }
    }
  }

  std::vector<Function> finish() {
    std::set<std::string> parameters;
    for (const Function& function : functions_) {
      parameters.insert(function.parameters.names.begin(), function.parameters.names.end());
    }
    std::erase_if(functions_, [&](const Function& function) {
      return shown_[function.name] == Shown::nothing && parameters.contains(function.name);
    });
    for (Function& function : functions_) {
      if (const auto call = unclaimed_calls_.find(function.name);
          shown_[function.name] == Shown::nothing && call != unclaimed_calls_.end()) {
        function.parameters = syntax_.parameters(call->second);
      }
    }
    return std::move(functions_);
  }

 private:
  void read_code(std::string_view code) {
    static const Pattern example{
        R"((?m)^(?:>>> |assert )(?:print\()?(\w+)\(((?:[^()\n]|\([^()\n]*\))*)\))"};
    for (const auto& match : definition_.find_all(code, most_functions)) {
      add(match[1], match[2], Shown::definition);
    }
    for (const auto& match : example.find_all(code, most_functions)) {
      if (!library_.contains(match[1])) add(match[1], match[2], Shown::example);
    }
  }

  void read_call(const Pattern::Match& match, const Surroundings& around) {
    static const Pattern asked_for{
        R"(\b(implement|define|write|create|complete)s?:?( (a|an|the|these|following|your|own|new|functions?|methods?))*:? *$|\b(named|called) *$)"};
    static const Pattern described{
        R"(^`?( function)?,? (that |which )?(should|must|takes|returns|accepts|consumes)\b)"};
    static const Pattern abbreviation{R"(^(s|es|[A-Z]{2,})$)"};
    const std::string_view name = match[3];
    const std::string_view shown = match[4];
    const bool in_code = !match[1].empty();
    const bool defined = !match[2].empty();
    const bool asked = defined || asked_for.found_in(around.before);
    const Parameters parameters = syntax_.parameters(shown);
    if (unclaimed_calls_.size() < most_mentions) unclaimed_calls_.emplace(name, shown);

    if (!asked) {
      if (around.cue == Cue::use || library_.contains(name) || name.size() == 1) return;
      // R briefs name library functions all the time, and no list could hold them all.
      if (language_.name == "r" && !described.found_in(around.after) &&
          !(around.cue == Cue::write && around.before.contains("function"))) {
        return;
      }
    }
    if (!in_code && !looks_like_code(name)) {
      const bool introduced = asked || around.before.contains("function") ||
                              around.cue == Cue::write || described.found_in(around.after);
      const bool is_word = std::isupper(static_cast<unsigned char>(name[0])) != 0 ||
                           !parameters.all_named ||
                           (abbreviation.matches(shown) && !(asked && shown == "s"));
      if (!introduced || is_word) return;
    }
    add(name, shown,
        defined                ? Shown::definition
        : parameters.all_named ? Shown::names
                               : Shown::example);
  }

  void read_lone_name(std::string_view name, const brief::Passage& passage,
                      std::string_view mention) {
    static const std::string more_names = ":? *(`[^`]*`(,| and|, and| or) )*$";
    static const std::string things =
        "(variable|parameter|argument|module|class|package|library|column|field|key|attribute|"
        "file|folder|directory|dataset|branch|repository|object|list|dictionary|string|value|"
        "command|constant|type|project|table|vector|flag|option)s?";
    static const Pattern other_before{
        "\\b(" + things +
        "( named| called)?|takes( in)?|consumes|(has|have) an? function (named|called))" +
        more_names};
    static const Pattern other_after{"^ " + things + "\\b"};
    static const Pattern listed_before{
        "(\\bfunctions?( named| called| names?)?|\\b(implement|define|write|complete))" +
        more_names + "|\\bfunctions\\b[^.`]*: *$"};
    static const Pattern described_after{
        R"(^ function\b|^ ?[,:–—-]? (this function\b|this prints|given an? |)"
        R"((that |which |it )?(takes|returns|accepts|consumes|(should|must) (take|return))\b))"};
    if (!syntax_.is_name(name) ||
        one_of(extension_of(name), {"r", "rmd", "qmd", "csv", "md", "txt"}))
      return;

    const Surroundings around = surroundings(passage, mention);
    const bool is_entry = start_in(passage.text, mention) == 0;  // as in "`mean`: Returns…"
    if (other_after.found_in(around.after)) return;
    if (!is_entry && (around.cue == Cue::use || other_before.found_in(around.before))) return;
    const bool to_write = around.cue == Cue::write;
    const bool listed = listed_before.found_in(around.before) && around.cue != Cue::use;
    const bool described =
        described_after.found_in(around.after) && (language_.name != "r" || to_write);
    const bool likely = to_write && around.before.contains("function") && looks_like_code(name) &&
                        language_.name != "r";
    const bool wanted = library_.contains(name) ? (listed && to_write) || (described && is_entry &&
                                                                           around.cue != Cue::use)
                                                : listed || described || likely;
    if (wanted) add(name, "", Shown::nothing);
  }

  void add(std::string_view name, std::string_view shown, Shown quality) {
    if (!syntax_.is_name(name) ||
        one_of(ascii_lower(name),
               {"main", "print", "solution", "o",         "and",      "or", "the", "a",   "an",
                "that", "which", "to",       "below",     "above",    "in", "of",  "for", "with",
                "as",   "from",  "using",    "described", "listed",   "so", "on",  "by",  "you",
                "we",   "it",    "then",     "function",  "functions"})) {
      return;
    }
    auto known = std::ranges::find(functions_, name, &Function::name);
    if (known == functions_.end()) {
      if (functions_.size() == most_functions) return;
      known = functions_.insert(known, {std::string{name}, {}});
    }
    if (Shown& best = shown_[known->name];
        quality > best || (quality == best && known->parameters.names.empty())) {
      best = quality;
      known->parameters = syntax_.parameters(shown);
    }
  }

  const Language& language_;
  Syntax syntax_;
  Pattern definition_;
  std::set<std::string, std::less<>> library_;
  std::vector<Function> functions_;
  std::map<std::string, Shown> shown_;
  std::map<std::string, std::string> unclaimed_calls_;  // may show the parameters of a lone name
  std::size_t mentions_ = 0;
};

}  // namespace

std::vector<Function> named_functions(const std::vector<brief::Passage>& passages,
                                      const Language& language) {
  Finder finder{language};
  for (const auto& passage : passages) finder.read(passage);
  return finder.finish();
}

}  // namespace homeroom::scaffold
