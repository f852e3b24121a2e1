(comment) @comment
(string_literal) @string
(preproc_if condition: (number_literal) !alternative) @disabled
; The grammar leaves a macro's body unparsed, with any comment that follows it.
(preproc_arg) @unparsed
