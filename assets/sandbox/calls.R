# Runs call tests on a student's R. src/grading/runners/call_tests.cpp says what a record holds.
# All of this lives under the base environment, where no name of the student's can replace it.
local(envir = new.env(parent = baseenv()), {
  entry <- commandArgs(trailingOnly = TRUE)[1]
  records <- file("/proc/self/fd/3", "ab")

  is_notebook <- length(commandArgs(trailingOnly = TRUE)) > 1
  loaded <- NULL

  read_fields <- function(path) {
    input <- file(path, "rb")
    on.exit(close(input))
    number <- function() {
      digits <- raw()
      while ((byte <- readBin(input, "raw")) != as.raw(10)) digits <- c(digits, byte)
      as.integer(rawToChar(digits))
    }
    vapply(seq_len(number()), function(index) rawToChar(readBin(input, "raw", number())), "")
  }

  write_record <- function(fields) {
    fields <- enc2utf8(fields)
    framed <- paste0(nchar(fields, "bytes"), "\n", fields, collapse = "")
    writeBin(charToRaw(paste0(length(fields), "\n", framed)), records)
    flush(records)
  }

  # The same for two values that all.equal() accepts with no tolerance.
  tokens <- function(value) {
    extras <- attributes(value)
    if (is.null(value)) return("null")
    if (!is.atomic(value) && !is.list(value)) return("?")
    attributes(value) <- NULL
    body <- if (is.list(value)) {
      unlist(lapply(value, tokens))
    } else if (is.numeric(value)) {
      sub("^n:NA$", "NA", sprintf("n:%.17g", as.double(value) + 0))
    } else {
      ifelse(is.na(value), "NA", paste0("s:", value))
    }
    labels <- intersect(c("names", "row.names", "dimnames"), names(extras))
    # A data frame's names are its columns.
    if ("row.names" %in% labels) labels <- "row.names"
    described <- lapply(sort(names(extras)), function(name) {
      paste0(if (name %in% labels) "label:", c(name, tokens(extras[[name]])))
    })
    # A bare NA is logical, and stands for a missing value of any kind.
    kind <- if (length(value) > 0 && identical(unique(body), "NA")) "NA" else mode(value)
    c(paste0(kind, ":", length(value), ":", length(extras) - length(labels)), body, unlist(described))
  }

  output_size <- function() {
    flush(stdout())
    sprintf("%.0f", file.size("/proc/self/fd/1"))
  }

  run_call <- function(prelude, before, call) {
    started <- sum(proc.time()[1:2])
    start <- "0"
    stage <- "not_loaded"
    place <- ""
    scope <- globalenv()
    rm(list = ls(scope, all.names = TRUE), envir = scope)
    result <- tryCatch(
      {
        if (is.null(loaded)) {
          eval(parse(text = prelude), scope)
          # Scripts often start with rm(list = ls()).
          if (nzchar(prelude) && !"prelude" %in% search()) attach(as.list(scope), name = "prelude", warn.conflicts = FALSE)
          code <- parse(entry, keep.source = TRUE)
          for (index in seq_along(code)) {
            place <- sprintf(" (%s, line %d)", entry, attr(code, "srcref")[[index]][1])
            eval(code[[index]], scope)
          }
          if (is_notebook) loaded <<- as.list(scope, all.names = TRUE)
        } else {
          list2env(loaded, scope)
        }
        place <- ""
        eval(parse(text = before), scope)
        start <- output_size()
        stage <- "raised"
        value <- eval(parse(text = call), scope)
        c("returned", substr(paste(deparse(value, nlines = 40), collapse = "\n"), 1, 2000), tokens(value))
      },
      error = function(error) {
        c(stage, paste0("Error: ", substr(conditionMessage(error), 1, 2000), place), class(error))
      }
    )
    write_record(c(sprintf("%f", sum(proc.time()[1:2]) - started), start, output_size(), result))
  }

  # Scripts from RStudio open viewers, install packages, and change to a folder on the student's own computer.
  attach(name = "desktop", warn.conflicts = FALSE, list(
    View = function(...) invisible(NULL),
    install.packages = function(...) invisible(NULL),
    setwd = function(dir) if (dir.exists(dir)) base::setwd(dir) else invisible(getwd())
  ))

  fields <- read_fields("/proc/self/fd/4")
  # A notebook runs once, in a step of its own, and each call starts from the values that it left.
  if (is_notebook) run_call(fields[1], "", "0")
  for (index in seq(2, length(fields), by = 2)) run_call(fields[1], fields[index], fields[index + 1])
})
