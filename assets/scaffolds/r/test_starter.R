files <- list.files(pattern = "\\.[Rr]$", recursive = TRUE)
for (file in files) {
  parse(file)
}
cat(length(files), "R files parse\n")
