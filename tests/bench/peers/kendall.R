# Prints the CPU seconds that pcaPP takes for Kendall's tau between all rows of a table.
rows <- t(as.matrix(read.delim(commandArgs(TRUE)[1], row.names = 1)))
cat(min(replicate(3, system.time(pcaPP::cor.fk(rows))[["user.self"]])))
