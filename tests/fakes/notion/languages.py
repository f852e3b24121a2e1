"""The languages a code block may name. Aliases such as `cpp` are not among them."""

_NAMES = """
abap, abc, agda, arduino, ascii art, assembly, bash, basic, bnf, c, c#, c++, clojure,
coffeescript, coq, css, dart, dhall, diff, docker, ebnf, elixir, elm, erlang, f#, flow, fortran,
gherkin, glsl, go, graphql, groovy, haskell, hcl, html, idris, java, javascript, json, julia,
kotlin, latex, less, lisp, livescript, llvm ir, lua, makefile, markdown, markup, matlab,
mathematica, mermaid, nix, notion formula, objective-c, ocaml, pascal, perl, php, plain text,
powershell, prolog, protobuf, purescript, python, r, racket, reason, ruby, rust, sass, scala,
scheme, scss, shell, smalltalk, solidity, sql, swift, toml, typescript, vb.net, verilog, vhdl,
visual basic, webassembly, xml, yaml, java/c/c++/c#
"""
LANGUAGES = [name.strip() for name in _NAMES.split(",")]
