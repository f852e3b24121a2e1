[(comment) (html_comment)] @comment
[(string) (template_string)] @string
