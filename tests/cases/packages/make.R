# Writes the R files beside it, of invented values.
plots <- data.frame(
  size = factor(c("small", "large", NA, "medium", "large"), c("small", "medium", "large", "huge")),
  grade = ordered(c("None", "NA", "None", "Süß", "NA"), c("None", "Süß", "NA")),
  cylinders = factor(c(8, 4, 6, 4, 8)),
  count = c(3L, NA, 5L, 1L, 2L),
  yield = c(0.1 + 0.2, 1.234, NA, 1e-20, 12345678901),
  watered = c(TRUE, FALSE, NA, TRUE, TRUE),
  owner = c("Ann", NA, "Bo", "Ann", "Bo"),
  sown = as.Date(c("2024-03-04", NA, "2024-05-06", "2024-01-02", "1960-12-31")),
  seen = as.POSIXct("2024-07-01 09:30", "Europe/Paris") + 3600 * 0:4,
  row.names = c("a", "b", "c", "d", "e")
)
plots$scaled <- scale(1:5)
plots$notes <- as.list(1:5)
plots$mood <- structure(
  c(2, 1, 9, 2, 1), labels = c(low = 1, high = 2, refused = 9), na_values = 9,
  class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double")
)
class(plots) <- c("tbl_df", "tbl", "data.frame")
saveRDS(plots, "plots.rds", compress = "xz")

train <- data.frame(x = 1:6, y = c(2.5, 3.9, 6.1, 8, 9.7, 12.4))
test <- cbind(x = 7:10, y = c(14.2, 15.8, 18.3, 20))
model <- lm(y ~ x, train)
double <- function(x) 2 * x
counts <- glm(x ~ y, poisson, train)
save(model, counts, train, double, test, file = "session.rda", compress = "bzip2")
saveRDS(1:3, "no-table.rds")
saveRDS(data.frame(x = 1:2e9), "two-billion-rows.rds")

odd <- data.frame(
  down = 4:1, twin = c(1, 2, 4, 8), twin = c(3, 1, 4, 1), check.names = FALSE,
  big = bit64::as.integer64(c("3000000000", "-5", NA, "7")),
  code = as.character(c(1.5, NA, 3, 4)),
  kind = addNA(factor(c("b", NA, "a", "b")))
)
odd$when <- strptime(c("2024-07-01 09:30", NA, "2024-12-31 23:59", "1960-01-02 00:00"), "%F %R", "Asia/Tokyo")
odd$both <- cbind(low = 1:4, high = c(2, 4, 6, 9))
saveRDS(odd, "odd.rds")
saveRDS(ts(c(5, 7, 6, 9, 8), start = c(2020, 2), frequency = 4), "quarters.rds")
