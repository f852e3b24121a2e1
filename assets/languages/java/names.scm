(method_invocation !object name: (identifier) @call)
(method_invocation object: (_) @receiver name: (identifier) @call)
(method_reference) @call
(object_creation_expression type: [(type_identifier) (scoped_type_identifier)] @call)
(object_creation_expression type: (generic_type [(type_identifier) (scoped_type_identifier)] @call))

(method_declaration name: (identifier) @function)
(constructor_declaration name: (identifier) @function)

(import_declaration [(identifier) (scoped_identifier)] @import)
