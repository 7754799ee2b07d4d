# Which regulators changed between two conditions?
#
# usage: TRND_URL=... TRND_TOKEN=... Rscript changed_regulators.R EXPRESSION NETWORK TEST CONTROL [GENES]
# TEST and CONTROL are comma-separated sample names. GENES, such as a GFF3, joins the two files if
# one has gene names and the other locus tags.

api <- function(method, path, ...) {
  url <- paste0(sub("/$", "", Sys.getenv("TRND_URL")), "/api/v1/", path)
  token <- httr::add_headers(Authorization = paste("Bearer", Sys.getenv("TRND_TOKEN")))
  reply <- httr::VERB(method, url, token, ...)
  answer <- jsonlite::fromJSON(httr::content(reply, "text", encoding = "UTF-8"))
  if (httr::http_error(reply)) stop(answer$detail)
  answer
}

upload <- function(collection, path) {
  api("POST", collection, query = list(name = basename(path)), body = httr::upload_file(path))$id
}

words <- commandArgs(trailingOnly = TRUE)
params <- list(
  expression = upload("datasets", words[1]),
  network = upload("networks", words[2]),
  test = strsplit(words[3], ",")[[1]],
  control = strsplit(words[4], ",")[[1]]
)
if (length(words) > 4) params$genes <- upload("annotations", words[5])
job <- api("POST", "jobs", body = list(kind = "activity", params = params), encode = "json")
while (job$state %in% c("queued", "running")) {
  job <- api("GET", paste0("jobs/", job$id), query = list(wait = 60))
}
if (job$state != "succeeded") stop(job$state, ": ", job$error$detail)

contrast <- api("GET", paste0("jobs/", job$id, "/tables/contrast"), query = list(limit = 10))$rows
print(contrast[c("regulator", "score", "q")], row.names = FALSE)
