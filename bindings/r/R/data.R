# Gives `inputs` a `data` that is a list of columns, or else the `file` to read them from.
with_columns <- function(inputs, data, lasting) {
  if (is.character(data) && length(data) == 1 && is.null(dim(data))) {
    if (length(row_vectors(inputs$settings)) > 0) {
      fail("argument", "With a CSV file, `counts`, `weights` and `cluster` must name its columns.")
    }
    inputs$file <- path.expand(data)
    return(inputs)
  }
  if (inherits(data, "ftable")) {
    data <- as.table(data)
  }
  if (is.table(data) || length(dim(data)) > 2) {
    if (!is.null(inputs$settings$counts)) {
      fail("argument", "A contingency table holds its own counts, so leave out `counts`.")
    }
    inputs$settings$counts <- as.vector(data)
    data <- table_cells(data)
  } else if (is.matrix(data)) {
    data <- as.data.frame(data)
  }
  if (!is.list(data) || is.null(names(data))) {
    fail(
      "data", "`data` must be a data frame, a named list of columns, a contingency table or the ",
      "path of a CSV file, but it is of class ", class(data)[1], "."
    )
  }
  # A data.table changes in place, which must not reach the columns that a fit keeps.
  inputs$shared <- lasting && inherits(data, "data.table")
  inputs$data <- as.list(data)
  for (role in names(row_vectors(inputs$settings))) {
    name <- paste0("(", role, ")")
    inputs$data[[name]] <- inputs$settings[[role]]
    inputs$settings[[role]] <- name
  }
  inputs
}

# The counts, weights and clusters that were given as vectors, and not by name.
row_vectors <- function(settings) {
  given <- settings[c("counts", "weights", "cluster")]
  given[!vapply(given, function(x) is.null(x) || (is.character(x) && length(x) == 1), NA)]
}

table_cells <- function(counts) {
  margins <- dimnames(counts)
  if (is.null(names(margins)) || !all(nzchar(names(margins)))) {
    fail("data", "Name each dimension of the table, as table(x = ..., y = ...) and xtabs() do.")
  }
  expand.grid(lapply(margins, margin_values), KEEP.OUT.ATTRS = FALSE)
}

# table() turns numbers into text; turning them back gives the result of the rows themselves.
margin_values <- function(labels) {
  numbers <- utils::type.convert(enc2utf8(labels), as.is = TRUE)
  if (is.numeric(numbers) && !anyDuplicated(numbers)) numbers else factor(labels, unique(labels))
}

# Keeps the columns in `needed`, as the plain vectors and factors that the glue reads.
with_needed_columns <- function(inputs, needed) {
  data <- inputs$data
  if (!all(needed %in% names(data))) {
    # The library words the error, and points to a column of nearly the same name.
    names <- setdiff(names(data), c(NA, ""))
    inputs$data <- stats::setNames(rep(list(0), length(names)), names)
    return(inputs)
  }
  data <- data[names(data) %in% needed]
  for (i in seq_along(data)) {
    column <- if (inputs$shared) data[[i]][seq_along(data[[i]])] else data[[i]]
    if (!is.null(attributes(column)) || !(is.numeric(column) || is.character(column))) {
      name <- names(data)[i]
      inputs$value_labels[[name]] <- attr(column, "labels", exact = TRUE)
      scored <- any(inputs$settings$types[name] %in% c("ordinal", "continuous"))
      column <- plain_column(column, name, scored)
    }
    data[[i]] <- column
  }
  inputs$data <- data
  inputs
}

plain_column <- function(column, name, scored) {
  if (is.factor(column)) {
    return(if (anyNA(levels(column))) factor(column, levels(column)) else column)
  }
  if (inherits(column, "POSIXlt")) {
    column <- as.POSIXct(column)
  }
  kinds <- c("logical", "integer", "double", "character")
  if (!typeof(column) %in% kinds || length(column) != NROW(column)) {
    fail("data", "The column \"", name, "\" must hold one number, string or logical in each row.")
  }
  if (inherits(column, "integer64")) {
    return(integer64_column(column, name))
  }
  if (inherits(column, "haven_labelled")) {
    return(labelled_column(column, scored))
  }
  as.vector(unclass(column))
}

# Only text keeps every digit of a long identifier.
integer64_column <- function(column, name) {
  if (!isNamespaceLoaded("bit64")) {
    fail("data", "The column \"", name, "\" is an integer64; call library(bit64) first.")
  }
  if (any(abs(column) >= 2^53, na.rm = TRUE)) as.character(column) else as.double(column)
}

# A column from Stata, SPSS or SAS is a factor if each of its values has a label.
labelled_column <- function(column, scored) {
  values <- as.vector(unclass(column))
  values[values %in% attr(column, "na_values")] <- NA
  gap <- attr(column, "na_range")
  if (!is.null(gap)) {
    values[which(values >= gap[1] & values <= gap[2])] <- NA
  }
  labels <- sort(attr(column, "labels", exact = TRUE))
  if (scored || !all(is.na(values) | values %in% labels)) {
    return(values)
  }
  labels <- labels[labels %in% values]
  factor(match(values, labels), seq_along(labels), make.unique(names(labels)))
}

# A level as the library knows it. A labelled column's may be given by its value or by its label.
as_level <- function(level, inputs, variable) {
  if (is.null(level)) {
    return(NULL)
  }
  if (is.factor(level) || (is.logical(level) && !anyNA(level))) {
    logical_as_number <- is.logical(level) && is.numeric(inputs$data[[variable]])
    level <- if (logical_as_number) as.numeric(level) else as.character(level)
  }
  labels <- inputs$value_labels[[variable]]
  if (is.null(labels)) {
    return(level)
  }
  at <- ifelse(level %in% names(labels), match(level, names(labels)), match(level, labels))
  if (anyNA(at)) {
    return(level)
  }
  if (is.factor(inputs$data[[variable]])) names(labels)[at] else unname(labels[at])
}
