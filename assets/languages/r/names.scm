(call function: [(identifier) (namespace_operator)] @call)
(argument value: (identifier) @reference)
(binary_operator operator: ["<-" "="] rhs: (identifier) @reference)

(binary_operator lhs: (identifier) @variable operator: ["<-" "=" "<<-"])
(parameter name: (identifier) @variable)
(for_statement variable: (identifier) @variable)

(binary_operator lhs: (identifier) @function operator: ["<-" "=" "<<-"] rhs: (function_definition))

(namespace_operator lhs: (identifier) @import)
(call
  function: (identifier) @loader
  arguments: (arguments . (argument value: [(identifier) (string)] @import)))
