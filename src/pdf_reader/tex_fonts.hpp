// TeX's fonts for mathematics often name no characters. PDFium then gives their places in the font.
#pragma once
#include <cctype>
#include <string_view>

namespace homeroom::pdf_reader {

// The font of tall brackets and large operators, which hang from their baseline.
inline bool is_extension_font(std::string_view font) {
  return font.contains("cmex") || font.contains("mathextension");
}

// A dot stands for a place that is left as it is. Of a bracket in pieces, only the top is kept.
inline unsigned tex_symbol(std::string_view font, unsigned place, bool is_unnamed,
                           bool is_from_tex) {
  if (is_extension_font(font) && place >= 0xF8E5 && place <= 0xF8FE)
    return U"      (  [  {    )  ]  }  "[place - 0xF8E5];
  // Some files name each symbol by the letter or digit that has its place.
  const bool is_letter =
      place == '>' || (place <= 'z' && std::isalnum(static_cast<int>(place)) != 0);
  if (!is_unnamed && place != 0 && !is_letter) return place;
  std::u32string_view symbols;
  if (is_extension_font(font)) {
    symbols =
        U"()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\"
        U"()[]    {}          ⟨⟩..∮∮......"
        U"∑∏∫⋃⋂...∑∏∫⋃⋂.....ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√";
  } else if (font.contains("cmsy") || font.contains("mathsymbols")) {
    symbols =
        U"−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝"
        U"′∞∈∋△▽\u0338.∀∃¬∅ℜℑ⊤⊥ℵ..........................∪∩⊎∧∨"
        U"⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√";
  } else if (font.contains("cmmi") || font.contains("mathitalic")) {
    symbols = U"ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ";
  }
  if (place >= symbols.size() || symbols[place] == '.') return place;
  // Other programs number a font's symbols afresh, and a gap is better than a wrong one.
  return is_from_tex || is_letter ? symbols[place] : U'\uFFFD';
}

}  // namespace homeroom::pdf_reader
