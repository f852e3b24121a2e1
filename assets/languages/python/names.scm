(call function: [(identifier) (attribute)] @call)
(call function: (parenthesized_expression [(identifier) (attribute)] @call))
(assignment right: [(identifier) (attribute)] @reference)
(argument_list [(identifier) (attribute)] @reference)
(keyword_argument value: [(identifier) (attribute)] @reference)


(assignment left: (identifier) @variable)
(for_statement left: (identifier) @variable)
(pattern_list (identifier) @variable)
(parameters (identifier) @variable)
(default_parameter name: (identifier) @variable)

(function_definition name: (identifier) @function)
(assignment left: (identifier) @function right: (lambda))
(class_definition body: (block (function_definition name: (identifier) @method)))

(import_statement name: (dotted_name) @import)
(import_statement name: (aliased_import name: (dotted_name) @import alias: (_) @alias))
(import_from_statement module_name: (dotted_name) @import (wildcard_import))
(import_from_statement module_name: (dotted_name) @receiver name: (dotted_name) @import)
(import_from_statement
  module_name: (dotted_name) @receiver
  name: (aliased_import name: (dotted_name) @import alias: (_) @alias))
(call
  function: [(identifier) @loader (attribute attribute: (identifier) @loader)]
  arguments: (argument_list . (string (string_content) @import)))
