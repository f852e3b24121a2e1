(comment) @comment
; A docstring, or any other string that is a whole statement.
(expression_statement . [(string) (concatenated_string)] .) @comment
(expression_statement . (parenthesized_expression [(string) (concatenated_string)]) .) @comment
(string) @string
