# The C glue calls this too, with the library's own name for the status.
fail <- function(kind, ...) {
  classes <- c(paste0("acebound_", kind, "_error"), "acebound_error")
  stop(errorCondition(paste0(...), class = classes))
}

# A result without usable bounds must not pass unseen through a script that never prints it.
warn_of_status <- function(result) {
  if (result$status != "ok") {
    classes <- c(paste0("acebound_", result$status), "acebound_warning")
    warning(warningCondition(result$conclusion, class = classes))
  }
  result
}

.onLoad <- function(libname, pkgname) {
  found <- .Call(c_library_version)
  wanted <- getNamespaceVersion(pkgname)
  if (!found$compatible || numeric_version(found$version) < wanted) {
    fail(
      "unsupported", "This package needs libacebound ", wanted, " but loaded ", found$version,
      ". Install the matching library, and then install the package again."
    )
  }
}
