code <- new.env()
source("main.R", local = code)

stopifnot(is.function(code$main))
cat("main.R loads and defines main()\n")
