#include "words.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include "tex_fonts.hpp"

namespace homeroom::pdf_reader {
namespace {

struct Point {
  double x, y;
};

struct Link {
  FS_RECTF box;
  std::string address;
};

struct Word {
  double left, right, baseline, size;
  std::string style;
  std::string_view address;
  bool follows_space;
  std::string text;
};

std::vector<Link> links_of(Handle document, Handle page) {
  constexpr std::size_t most = 2000;
  std::vector<Link> links;
  int position = 0;
  for (Handle link = nullptr;
       links.size() < most && FPDFLink_Enumerate(page, &position, &link) != 0;) {
    FS_RECTF box{};
    std::array<char, 4096> address{};
    FPDFAction_GetURIPath(document, FPDFLink_GetAction(link), address.data(), address.size());
    if (address[0] == '\0' || FPDFLink_GetAnnotRect(link, &box) == 0) continue;
    if (box.top < box.bottom) std::swap(box.top, box.bottom);
    links.push_back({box, address.data()});
    std::erase_if(links.back().address, [](unsigned char byte) { return byte < ' '; });
  }
  return links;
}

std::string font_at(Handle text, int index) {
  std::array<char, 256> buffer{};
  int flags = 0;
  FPDFText_GetFontInfo(text, index, buffer.data(), buffer.size(), &flags);
  std::string name = buffer.data();
  std::ranges::transform(name, name.begin(), [](unsigned char byte) { return std::tolower(byte); });
  return name;
}

std::string style_of(std::string_view name) {
  const auto says = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return name.contains(word); });
  };
  // The short names are TeX's.
  return fmt::format("{}{}{}", says({"bold", "cmbx", "sfbx", "-medi"}) ? "b" : "",
                     says({"ital", "oblique", "cmti", "sfti"}) ? "i" : "",
                     says({"mono", "courier", "consol", "menlo", "monaco", "code", "cmtt", "sftt",
                           "txtt", "t1xtt", "nimbusmon", "typewriter"}) &&
                             !says({"monotype", "unicode"})
                         ? "m"
                         : "");
}

bool is_from_tex(Handle document) {
  std::array<char16_t, 256> buffer{};
  FPDF_GetMetaText(document, "Producer", buffer.data(), sizeof buffer);
  const std::u16string_view producer{buffer.data()};
  return producer.contains(u"TeX") || producer.contains(u"dvipdf");
}

double middle_of(Handle text, int index) {
  Point low{};
  Point high{};
  FPDFText_GetCharBox(text, index, &low.x, &high.x, &low.y, &high.y);
  return (low.y + high.y) / 2;
}

bool is_large_picture(Handle object, int depth) {
  unsigned width = 0;
  unsigned height = 0;
  if (FPDFPageObj_GetType(object) == FPDF_PAGEOBJ_IMAGE)
    return FPDFImageObj_GetImagePixelSize(object, &width, &height) != 0 && width >= 300;
  if (FPDFPageObj_GetType(object) != FPDF_PAGEOBJ_FORM || depth > 4) return false;
  for (int index = 0; index < FPDFFormObj_CountObjects(object); ++index) {
    if (is_large_picture(FPDFFormObj_GetObject(object, index), depth + 1)) return true;
  }
  return false;
}

class Lister {
 public:
  Lister(Handle document, Handle page)
      : page_{page}, links_{links_of(document, page)}, is_from_tex_{is_from_tex(document)} {}

  std::string list() {
    bool has_picture = false;
    for (int index = 0; index < FPDFPage_CountObjects(page_); ++index) {
      Handle object = FPDFPage_GetObject(page_, index);
      has_picture = has_picture || is_large_picture(object, 0);
      if (FPDFPageObj_GetType(object) == FPDF_PAGEOBJ_PATH) add_mark(object);
    }
    Handle text = FPDFText_LoadPage(page_);
    for (int index = 0, count = FPDFText_CountChars(text); index < count; ++index)
      add_character(text, index);
    FPDFText_ClosePage(text);
    end_word();
    return fmt::format("page\t{}\t{}\t{}\n", width_, height_,
                       has_picture                         ? "picture"
                       : FPDFPage_CountObjects(page_) == 0 ? "blank"
                                                           : "other") +
           rows_;
  }

 private:
  // As the page is shown, however it is turned.
  Point shown(double x, double y) const {
    constexpr int parts = 100;
    int across = 0;
    int down = 0;
    FPDF_PageToDevice(page_, 0, 0, static_cast<int>(width_ * parts),
                      static_cast<int>(height_ * parts), 0, x, y, &across, &down);
    return {static_cast<double>(across) / parts, static_cast<double>(down) / parts};
  }

  // Browsers draw their bullets, and all programs draw the bars of fractions.
  void add_mark(Handle path) {
    FS_RECTF box{};
    FPDFPageObj_GetBounds(path, &box.left, &box.bottom, &box.right, &box.top);
    const float width = box.right - box.left;
    const float height = box.top - box.bottom;
    const Point place = shown(box.left, (box.top + box.bottom) / 2);
    if (width >= 2 && width <= 8 && std::abs(height - width) <= 0.5) {
      rows_ += fmt::format("dot\t{}\t{}\n", place.x, place.y);
    } else if (width >= 2 && height < 2 && rule_ends_.size() < 500) {
      rule_ends_.push_back({place.x + width, place.y});
      rows_ += fmt::format("rule\t{}\t{}\t{}\n", place.x, place.x + width, place.y);
    }
  }

  // What follows a root is on the same line as what is under it.
  bool is_past_rule(Point start) const {
    return std::ranges::any_of(rule_ends_, [&](Point end) {
      return std::abs(start.x - end.x) < 1 && start.y > end.y && start.y < end.y + (2 * size_);
    });
  }

  void add_character(Handle text, int index) {
    if (Handle object = FPDFText_GetTextObject(text, index);
        object != nullptr && object != object_) {
      FS_MATRIX matrix{};
      FPDFText_GetMatrix(text, index, &matrix);
      object_ = object;
      font_ = font_at(text, index);
      style_ = style_of(font_);
      size_ = std::abs(FPDFText_GetFontSize(text, index)) * std::hypot(matrix.c, matrix.d);
      // It comes in one size, which larger text would take for an exponent's.
      if (is_extension_font(font_)) size_ *= 1.2;
    }
    unsigned code = FPDFText_IsHyphen(text, index) == 1 ? '-' : FPDFText_GetUnicode(text, index);
    code = tex_symbol(font_, code, FPDFText_HasUnicodeMapError(text, index) == 1, is_from_tex_);
    if (code >= 0xD800 && code < 0xDC00)
      code = 0x10000 + ((code - 0xD800) << 10U) + (FPDFText_GetUnicode(text, index + 1) - 0xDC00);
    if (code == ' ' || code == 0xA0 || (code >= '\t' && code <= '\r')) {
      end_word();
      has_space_ = true;
      return;
    }
    if (code < ' ' || !utf8proc_codepoint_valid(static_cast<utf8proc_int32_t>(code))) return;
    FS_RECTF box{};
    Point origin{};
    FPDFText_GetLooseCharBox(text, index, &box);
    FPDFText_GetCharOrigin(text, index, &origin.x, &origin.y);
    const bool hangs = is_extension_font(font_) && code != U'ˆ' && code != U'˜';
    if (hangs) origin.y = middle_of(text, index) - (size_ / 4);
    const auto link = std::ranges::find_if(links_, [x = (box.left + box.right) / 2,
                                                    y = origin.y + (size_ / 4)](const Link& each) {
      return each.box.left <= x && x <= each.box.right && each.box.bottom <= y && y <= each.box.top;
    });
    const std::string_view address = link != links_.end() ? link->address : std::string_view{};
    const Point start = shown(origin.x, origin.y);
    const double right = std::max(shown(box.right, box.top).x, shown(box.left, box.bottom).x);
    if (style_ != word_.style || address != word_.address ||
        std::abs(start.y - word_.baseline) > std::min(size_, word_.size) / 8 ||
        start.x > word_.right + size_ || is_past_rule(start) || word_.text.ends_with("√") || hangs)
      end_word();
    if (word_.text.empty())
      word_ = {start.x, right, start.y, size_, style_, address, std::exchange(has_space_, false)};
    word_.right = std::max(word_.right, right);
    // TeX draws the stroke first.
    if (constexpr std::string_view stroke = "\u0338";
        word_.text.ends_with(stroke) && (code == '=' || code == U'∈')) {
      word_.text.resize(word_.text.size() - stroke.size());
      code = code == '=' ? U'≠' : U'∉';
    }
    std::array<utf8proc_uint8_t, 4> bytes{};
    word_.text.append(
        bytes.begin(),
        bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data()));
  }

  void end_word() {
    if (word_.text.empty()) return;
    rows_ += fmt::format("word\t{}\t{}\t{}\t{:.2f}\t-{}{}\t-{}\t{}\n", word_.left, word_.right,
                         word_.baseline, word_.size, word_.style, word_.follows_space ? "s" : "",
                         word_.address, word_.text);
    word_.text.clear();
  }

  Handle page_;
  double width_ = std::min(FPDF_GetPageWidthF(page_), 1e5F);
  double height_ = std::min(FPDF_GetPageHeightF(page_), 1e5F);
  std::vector<Link> links_;
  bool is_from_tex_;
  std::vector<Point> rule_ends_;
  std::string rows_;
  Word word_{};
  bool has_space_ = false;
  Handle object_ = nullptr;  // which the three below are of
  std::string font_;
  std::string style_;
  double size_ = 0;
};

}  // namespace

std::string rows_of(Handle document, Handle page) { return Lister{document, page}.list(); }

}  // namespace homeroom::pdf_reader
