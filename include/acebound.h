/** @file acebound.h
 *  The whole interface of libacebound, in C99.
 *
 *  A graph, a table and options make a fit; a fit and a query make a result.
 *
 *  These rules hold for every function, unless its own text says otherwise.
 *  - **Ownership.** A handle that comes through a non-const output is the caller's, to be released
 *    once with its type's `_free`. Const outputs are borrowed. Inputs are copied, so handles may be
 *    freed in any order.
 *  - **Outputs** come first. On failure a pointer output is NULL, and every handle stays usable.
 *  - **NULL** for a pointer argument gives #ACEBOUND_ERROR_ARGUMENT. An array of length 0 may be
 *    NULL.
 *  - **Statuses.** Any function that returns one may return #ACEBOUND_ERROR_MEMORY or
 *    #ACEBOUND_ERROR_INTERNAL. acebound_last_error() then explains. Nothing prints or aborts.
 *  - **Threads.** Any number of threads may pass one handle as const at once; a call that takes it
 *    as non-const needs it alone. The library's threads end with the call that starts them, so the
 *    host may fork between calls.
 *  - **Text** is UTF-8 and ends with a zero byte. The host's locale changes nothing.
 */
#ifndef ACEBOUND_H
#define ACEBOUND_H

// NOLINTBEGIN(modernize-*,performance-enum-size,cppcoreguidelines-*): this header is C
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/** @defgroup basics Versions, statuses and progress
 *  @{ */

/** The version of this header. */
#define ACEBOUND_VERSION "0.1.0"
/** Rises when a change breaks compiled callers; it is the number in the soname. */
#define ACEBOUND_ABI_VERSION 0

/** The loaded library's version. Thread-safe.
 *  @return A static string such as "0.1.0". */
const char* acebound_version(void);

/** The loaded library's #ACEBOUND_ABI_VERSION. Thread-safe.
 *  @return A number that bindings compare with the one that they were written for. */
int32_t acebound_abi_version(void);

/** Whether a call worked: one of #acebound_status_code. A call that works may still find that the
 *  data contradict the graph; see #acebound_verdict. */
typedef int32_t acebound_status;

/** The values of #acebound_status. */
enum acebound_status_code {
  ACEBOUND_OK = 0,                /**< The call worked. */
  ACEBOUND_ERROR_ARGUMENT = 1,    /**< A NULL, or an index, option or query out of range. */
  ACEBOUND_ERROR_GRAPH = 2,       /**< The graph's text or structure is wrong. */
  ACEBOUND_ERROR_DATA = 3,        /**< The table's contents do not fit the problem. */
  ACEBOUND_ERROR_ASSUMPTION = 4,  /**< An assumption is malformed or does not fit the problem. */
  ACEBOUND_ERROR_FILE = 5,        /**< A file cannot be read. */
  ACEBOUND_ERROR_UNSUPPORTED = 6, /**< A valid request that no route can honour. */
  ACEBOUND_ERROR_LIMIT = 7,       /**< The input is past a documented limit of size. */
  ACEBOUND_ERROR_CANCELLED = 8,   /**< The progress callback asked to stop. */
  ACEBOUND_ERROR_MEMORY = 9,      /**< Memory ran out. */
  ACEBOUND_ERROR_INTERNAL = 10    /**< A fault in acebound; please report it. */
};

/** Names a status, for a binding's error classes. Thread-safe.
 *  @param status Any number.
 *  @return A static string: "ok", "argument", "graph", "data", "assumption", "file", "unsupported",
 *          "limit", "cancelled", "memory", "internal" or "unknown". */
const char* acebound_status_name(acebound_status status);

/** Explains the calling thread's latest failure. Calls that work, and `_free`, leave it alone.
 *  @return Borrowed until this thread's next failure; "" if there was none, never NULL. */
const char* acebound_last_error(void);

/** Hears of a long call's progress, on the calling thread and at most 20 times a second. It must
 *  return normally: no exception and no `longjmp` may leave it.
 *  @param share The part of the work done, from 0 to 1. It never falls within a call.
 *  @param payload What the caller passed beside the callback.
 *  @return 0 to go on, or any other number to end the call with #ACEBOUND_ERROR_CANCELLED. */
typedef int32_t (*acebound_progress)(double share, void* payload);

/** @} */

/** @defgroup frames Frames
 *  Everything that the library hands back in rows is a frame, so one conversion serves a binding.
 *  @{ */

/** Named columns of equal length. It never changes. */
typedef struct acebound_frame acebound_frame;

/** What a frame's column holds: one of #acebound_cell_code. */
typedef int32_t acebound_cell;

/** The values of #acebound_cell. */
enum acebound_cell_code {
  ACEBOUND_CELL_NUMBER = 0, /**< Doubles. An open end is an infinity; NaN means "does not apply". */
  ACEBOUND_CELL_FLAG = 1,   /**< Doubles too: 1 for true, 0 for false, NaN for "does not apply". */
  ACEBOUND_CELL_TEXT = 2    /**< Strings; NULL means "does not apply". */
};

/** Releases a frame that the caller owns.
 *  @param frame May be NULL. */
void acebound_frame_free(acebound_frame* frame);

/** Measures a frame.
 *  @param[out] rows The number of rows, which may be 0.
 *  @param[out] columns The number of columns.
 *  @param frame The frame.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_frame_get_size(size_t* rows, size_t* columns, const acebound_frame* frame);

/** Describes a column.
 *  @param[out] name Borrowed for the frame's life.
 *  @param[out] cell What the column holds.
 *  @param frame The frame.
 *  @param column Counts from 0.
 *  @retval ACEBOUND_ERROR_ARGUMENT There is no such column. */
acebound_status acebound_frame_get_column(const char** name, acebound_cell* cell,
                                          const acebound_frame* frame, size_t column);

/** Finds a column by its name.
 *  @param[out] column Its index.
 *  @param frame The frame.
 *  @param name The column's exact name.
 *  @retval ACEBOUND_ERROR_ARGUMENT There is no such column. */
acebound_status acebound_frame_find_column(size_t* column, const acebound_frame* frame,
                                           const char* name);

/** Reads a column of numbers or flags.
 *  @param[out] values One for each row, borrowed for the frame's life; may be NULL if no rows.
 *  @param frame The frame.
 *  @param column Counts from 0.
 *  @retval ACEBOUND_ERROR_ARGUMENT There is no such column, or it holds text. */
acebound_status acebound_frame_get_numbers(const double** values, const acebound_frame* frame,
                                           size_t column);

/** Reads one cell of a text column.
 *  @param[out] text Borrowed for the frame's life; NULL where the cell does not apply.
 *  @param frame The frame.
 *  @param column Counts from 0.
 *  @param row Counts from 0.
 *  @retval ACEBOUND_ERROR_ARGUMENT There is no such cell, or the column holds no text. */
acebound_status acebound_frame_get_text(const char** text, const acebound_frame* frame,
                                        size_t column, size_t row);

/** Writes a frame as comma-separated text with a header. Numbers keep every digit. Text that a
 *  spreadsheet would run as a formula gets a leading apostrophe.
 *  @param[out] text The caller's, to be released with acebound_text_free().
 *  @param frame The frame.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_frame_to_csv(char** text, const acebound_frame* frame);

/** Releases text that the caller owns.
 *  @param text May be NULL. */
void acebound_text_free(char* text);

/** @} */

/** @defgroup graphs Graphs
 *  @{ */

/** A causal graph, with its latent nodes and bidirected edges. */
typedef struct acebound_graph acebound_graph;

/** Makes an empty graph.
 *  @param[out] out The caller's new graph.
 *  @retval ACEBOUND_ERROR_ARGUMENT `out` is NULL. */
acebound_status acebound_graph_new(acebound_graph** out);

/** Reads a graph from dagitty or DOT text, such as `Z -> X -> Y; X <-> Y`.
 *  @param[out] out The caller's new graph.
 *  @param text The graph.
 *  @retval ACEBOUND_ERROR_GRAPH The text is malformed, or the graph has a cycle.
 *  @retval ACEBOUND_ERROR_LIMIT The text is too long or too deeply nested. */
acebound_status acebound_graph_parse(acebound_graph** out, const char* text);

/** Reads a graph from a file, as acebound_graph_parse() does from text.
 *  @param[out] out The caller's new graph.
 *  @param path The file.
 *  @retval ACEBOUND_ERROR_FILE The file cannot be read.
 *  @retval ACEBOUND_ERROR_GRAPH The text is malformed, or the graph has a cycle.
 *  @retval ACEBOUND_ERROR_LIMIT The text is too long or too deeply nested. */
acebound_status acebound_graph_read(acebound_graph** out, const char* path);

/** Releases a graph.
 *  @param graph May be NULL. */
void acebound_graph_free(acebound_graph* graph);

/** Adds an observed node. Naming a node again changes nothing.
 *  @param graph The graph to change.
 *  @param name The name of the node, and of its column.
 *  @retval ACEBOUND_ERROR_GRAPH The name is empty.
 *  @retval ACEBOUND_ERROR_LIMIT The graph has too many nodes. */
acebound_status acebound_graph_add_node(acebound_graph* graph, const char* name);

/** Makes a node latent: one hidden cause, with no column. Adds the node if it is new.
 *  @param graph The graph to change.
 *  @param name The node.
 *  @retval ACEBOUND_ERROR_GRAPH The name is empty.
 *  @retval ACEBOUND_ERROR_LIMIT The graph has too many nodes. */
acebound_status acebound_graph_add_latent(acebound_graph* graph, const char* name);

/** Adds `from -> to`, and either node that is new. A cycle is reported when the graph is used.
 *  @param graph The graph to change.
 *  @param from The cause.
 *  @param to The effect.
 *  @retval ACEBOUND_ERROR_GRAPH A name is empty.
 *  @retval ACEBOUND_ERROR_LIMIT The graph has too many nodes. */
acebound_status acebound_graph_add_edge(acebound_graph* graph, const char* from, const char* to);

/** Adds `one <-> other`, a hidden cause of both, and either node that is new.
 *  @param graph The graph to change.
 *  @param one A node.
 *  @param other Another node.
 *  @retval ACEBOUND_ERROR_GRAPH A name is empty, or the two are the same.
 *  @retval ACEBOUND_ERROR_LIMIT The graph has too many nodes. */
acebound_status acebound_graph_add_bidirected(acebound_graph* graph, const char* one,
                                              const char* other);

/** Lists the nodes in the order first named, with the columns `name`, `latent` (a flag), `role`
 *  ("exposure", "outcome" or NULL) and `component` (the c-component, from 1; NaN if latent).
 *  @param[out] out The caller's new frame.
 *  @param graph The graph.
 *  @retval ACEBOUND_ERROR_GRAPH The graph has a cycle. */
acebound_status acebound_graph_list_nodes(acebound_frame** out, const acebound_graph* graph);

/** @} */

/** @defgroup options Options
 *  What to fit, and how. A setter checks what it can at once; acebound_fit_new() checks names.
 *  @{ */

/** The choices for a fit. */
typedef struct acebound_options acebound_options;

/** A variable's type: one of #acebound_type_code. */
typedef int32_t acebound_type;

/** The values of #acebound_type. */
enum acebound_type_code {
  /** Categorical for text and factors; ordinal for at most 10 distinct numbers; else continuous. */
  ACEBOUND_TYPE_AUTO = 0,
  ACEBOUND_TYPE_CATEGORICAL = 1, /**< Levels in no order. */
  ACEBOUND_TYPE_ORDINAL = 2,     /**< Levels in order, scored by their values. */
  ACEBOUND_TYPE_CONTINUOUS = 3   /**< Any number. */
};

/** What to do about missing values: one of #acebound_missing_code. */
typedef int32_t acebound_missing;

/** The values of #acebound_missing. */
enum acebound_missing_code {
  ACEBOUND_MISSING_BOUND = 0, /**< Bound missing outcomes at their worst; refuse other gaps. */
  ACEBOUND_MISSING_DROP = 1   /**< Drop incomplete rows, as missing completely at random. */
};

/** How to reach the bounds: one of #acebound_method_code. */
typedef int32_t acebound_method;

/** The values of #acebound_method. */
enum acebound_method_code {
  ACEBOUND_METHOD_AUTO = 0,       /**< The best route for the problem. */
  ACEBOUND_METHOD_ADVERSARIAL = 1 /**< The search alone, with no help from proved bounds. */
};

/** What shares a source of noise: one of #acebound_noise_code. */
typedef int32_t acebound_noise;

/** The values of #acebound_noise. */
enum acebound_noise_code {
  ACEBOUND_NOISE_CAUSE = 0,    /**< One for each hidden cause, which keeps them independent. */
  ACEBOUND_NOISE_COMPONENT = 1 /**< One for each c-component: valid, but it can be wider. */
};

/** Where the search's networks run: one of #acebound_device_code. */
typedef int32_t acebound_device;

/** The values of #acebound_device. */
enum acebound_device_code {
  ACEBOUND_DEVICE_CPU = 0, /**< The processor. */
  ACEBOUND_DEVICE_CUDA = 1 /**< A GPU, through a LibTorch that was built with CUDA. */
};

/** Makes options with every default.
 *  @param[out] out The caller's new options.
 *  @retval ACEBOUND_ERROR_ARGUMENT `out` is NULL. */
acebound_status acebound_options_new(acebound_options** out);

/** Releases options.
 *  @param options May be NULL. */
void acebound_options_free(acebound_options* options);

/** Names the treatment. Default: the graph's `[exposure]`.
 *  @param options The options to change.
 *  @param name An observed node.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_options_set_treatment(acebound_options* options, const char* name);

/** Names the outcome. Default: the graph's `[outcome]`.
 *  @param options The options to change.
 *  @param name An observed node.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_options_set_outcome(acebound_options* options, const char* name);

/** Counts one level of the outcome as 1 and all others as 0. An outcome with three or more
 *  unordered levels needs it. Default: none.
 *  @param options The options to change.
 *  @param level The level as the table spells it.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_options_set_outcome_level(acebound_options* options, const char* level);

/** Adds assumptions, such as `range(Y, 0, 1); increasing(Z -> X)`.
 *  @param options The options to change.
 *  @param text One or more assumptions.
 *  @retval ACEBOUND_ERROR_ASSUMPTION The text is malformed.
 *  @retval ACEBOUND_ERROR_LIMIT The text is too long. */
acebound_status acebound_options_add_assumption(acebound_options* options, const char* text);

/** Overrides a variable's type. Default: its column's type.
 *  @param options The options to change.
 *  @param name An observed node.
 *  @param type The type; #ACEBOUND_TYPE_AUTO takes an override back.
 *  @retval ACEBOUND_ERROR_ARGUMENT The type is unknown. */
acebound_status acebound_options_set_type(acebound_options* options, const char* name,
                                          acebound_type type);

/** Names a column of frequencies: each row stands for that many observations. Default: none.
 *  @param options The options to change.
 *  @param column The column, or "" for none.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_options_set_counts(acebound_options* options, const char* column);

/** Names a column of sampling weights, whose scale does not matter. Default: none.
 *  @param options The options to change.
 *  @param column The column, or "" for none.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_options_set_weights(acebound_options* options, const char* column);

/** Names a column of cluster identifiers, for rows that are not independent. Default: none.
 *  @param options The options to change.
 *  @param column The column, or "" for none.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_options_set_cluster(acebound_options* options, const char* column);

/** Says what to do about missing values. Default: #ACEBOUND_MISSING_BOUND.
 *  @param options The options to change.
 *  @param missing The policy.
 *  @retval ACEBOUND_ERROR_ARGUMENT The policy is unknown. */
acebound_status acebound_options_set_missing(acebound_options* options, acebound_missing missing);

/** Chooses the method. Default: #ACEBOUND_METHOD_AUTO; force the search only to study it.
 *  @param options The options to change.
 *  @param method The method.
 *  @retval ACEBOUND_ERROR_ARGUMENT The method is unknown. */
acebound_status acebound_options_set_method(acebound_options* options, acebound_method method);

/** Chooses the noise model. Default: #ACEBOUND_NOISE_CAUSE; change it if the hidden causes may
 *  depend on each other.
 *  @param options The options to change.
 *  @param noise The noise model.
 *  @retval ACEBOUND_ERROR_ARGUMENT The model is unknown. */
acebound_status acebound_options_set_noise(acebound_options* options, acebound_noise noise);

/** Seeds every random choice. Default: 1.
 *  @param options The options to change.
 *  @param seed Any number.
 *  @retval ACEBOUND_ERROR_ARGUMENT `options` is NULL. */
acebound_status acebound_options_set_seed(acebound_options* options, uint64_t seed);

/** Limits the threads of the fit and its queries; results do not depend on it. Default: 0. Set 1
 *  where the host already runs a fit on each processor.
 *  @param options The options to change.
 *  @param threads From 1 to 1024, or 0 for as many as the process's CPU affinity, its control
 *         groups' quota and OMP_NUM_THREADS allow (and for one in a forked process).
 *  @retval ACEBOUND_ERROR_ARGUMENT The number is out of range. */
acebound_status acebound_options_set_threads(acebound_options* options, int32_t threads);

/** Limits the steps of one adversarial search. Default: 400. Raise it after an unconverged result.
 *  @param options The options to change.
 *  @param steps At least 1.
 *  @retval ACEBOUND_ERROR_ARGUMENT The number is out of range. */
acebound_status acebound_options_set_max_steps(acebound_options* options, int32_t steps);

/** Multiplies the size that the search's networks, grids and critics may have. Default: 1. Double
 * it to check that the bounds do not rest on the size; too small a size gives an unconverged
 * result.
 *  @param options The options to change.
 *  @param factor From 0.001 to 8.
 *  @retval ACEBOUND_ERROR_ARGUMENT The number is out of range. */
acebound_status acebound_options_set_network_size(acebound_options* options, double factor);

/** Chooses where the search's networks run. Default: #ACEBOUND_DEVICE_CPU. Where CUDA is chosen and
 *  absent, acebound_fit_new() fails with #ACEBOUND_ERROR_UNSUPPORTED. The CUDA path has never been
 *  run on a GPU.
 *  @param options The options to change.
 *  @param device The device.
 *  @retval ACEBOUND_ERROR_ARGUMENT The device is unknown. */
acebound_status acebound_options_set_device(acebound_options* options, acebound_device device);

/** Limits the time of one exact answer, as counted work, so that no result depends on the machine.
 *  Default: 10. Raise it where a result reports a gap, or a program too large for the limit.
 *  @param options The options to change.
 *  @param seconds Finite, and at least 0.
 *  @retval ACEBOUND_ERROR_ARGUMENT The number is out of range. */
acebound_status acebound_options_set_time_limit(acebound_options* options, double seconds);

/** @} */

/** @defgroup tables Tables
 *  A column's contents are judged only when a fit uses it.
 *  @{ */

/** The user's data: named columns of equal length. */
typedef struct acebound_table acebound_table;

/** Makes a table with no columns.
 *  @param[out] out The caller's new table.
 *  @retval ACEBOUND_ERROR_ARGUMENT `out` is NULL. */
acebound_status acebound_table_new(acebound_table** out);

/** Reads the columns that a problem needs from a delimited file. The header is the line that holds
 *  the graph's names, and the separator is the one that parts them.
 *  @param[out] out The caller's new table.
 *  @param path The file.
 *  @param graph Names the variables.
 *  @param options Names any counts, weights and cluster columns; may be NULL.
 *  @retval ACEBOUND_ERROR_FILE The file cannot be read.
 *  @retval ACEBOUND_ERROR_DATA A column is absent, or a line is malformed.
 *  @retval ACEBOUND_ERROR_LIMIT A line is too long or has too many columns. */
acebound_status acebound_table_read_csv(acebound_table** out, const char* path,
                                        const acebound_graph* graph,
                                        const acebound_options* options);

/** Lists, in the column `name`, the columns that a fit reads, so that a binding converts no others.
 *  @param[out] out The caller's new frame.
 *  @param graph Names the variables.
 *  @param options Names any counts, weights and cluster columns; may be NULL.
 *  @retval ACEBOUND_ERROR_ARGUMENT `out` or `graph` is NULL. */
acebound_status acebound_table_list_needed(acebound_frame** out, const acebound_graph* graph,
                                           const acebound_options* options);

/** Releases a table.
 *  @param table May be NULL. */
void acebound_table_free(acebound_table* table);

/** Adds a column of numbers.
 *  @param table The table to change.
 *  @param name The column's name.
 *  @param values NaN marks a missing value.
 *  @param rows The length of `values`.
 *  @param type The column's type, or #ACEBOUND_TYPE_AUTO.
 *  @retval ACEBOUND_ERROR_DATA The name is taken, or other columns have another length. */
acebound_status acebound_table_add_numbers(acebound_table* table, const char* name,
                                           const double* values, size_t rows, acebound_type type);

/** Adds a column of 32-bit integers, as acebound_table_add_numbers() would the nearest doubles.
 *  @param table The table to change.
 *  @param name The column's name.
 *  @param values `INT32_MIN` marks a missing value.
 *  @param rows The length of `values`.
 *  @param type The column's type, or #ACEBOUND_TYPE_AUTO.
 *  @retval ACEBOUND_ERROR_DATA The name is taken, or other columns have another length. */
acebound_status acebound_table_add_int32(acebound_table* table, const char* name,
                                         const int32_t* values, size_t rows, acebound_type type);

/** Adds a column of 64-bit integers, as acebound_table_add_numbers() would the nearest doubles.
 *  @param table The table to change.
 *  @param name The column's name.
 *  @param values `INT64_MIN` marks a missing value.
 *  @param rows The length of `values`.
 *  @param type The column's type, or #ACEBOUND_TYPE_AUTO.
 *  @retval ACEBOUND_ERROR_DATA The name is taken, or other columns have another length. */
acebound_status acebound_table_add_int64(acebound_table* table, const char* name,
                                         const int64_t* values, size_t rows, acebound_type type);

/** Adds a column of strings.
 *  @param table The table to change.
 *  @param name The column's name.
 *  @param values NULL, "", "NA" and "." mark a missing value.
 *  @param rows The length of `values`.
 *  @retval ACEBOUND_ERROR_DATA The name is taken, or other columns have another length. */
acebound_status acebound_table_add_text(acebound_table* table, const char* name,
                                        const char* const* values, size_t rows);

/** Adds the column of strings `labels[codes[row]]`, as acebound_table_add_text() would. It is
 * faster where the host already knows which strings are equal.
 *  @param table The table to change.
 *  @param name The column's name.
 *  @param codes Positions in `labels`, from 0; a negative code marks a missing value.
 *  @param rows The length of `codes`.
 *  @param labels In any order, and they may repeat; NULL, "", "NA" and "." mark a missing value.
 *  @param levels The length of `labels`.
 *  @retval ACEBOUND_ERROR_DATA A code has no label, the name is taken, or other columns have
 *          another length. */
acebound_status acebound_table_add_coded_text(acebound_table* table, const char* name,
                                              const int32_t* codes, size_t rows,
                                              const char* const* labels, size_t levels);

/** Adds a factor, whose levels keep their order. A logical column has the labels FALSE and TRUE.
 *  @param table The table to change.
 *  @param name The column's name.
 *  @param codes Positions in `labels`, from 0; a negative code marks a missing value.
 *  @param rows The length of `codes`.
 *  @param labels The levels; none is NULL.
 *  @param levels The length of `labels`.
 *  @param type #ACEBOUND_TYPE_ORDINAL for an ordered factor, else #ACEBOUND_TYPE_AUTO.
 *  @retval ACEBOUND_ERROR_DATA A code has no label, the name is taken, or other columns have
 *          another length. */
acebound_status acebound_table_add_factor(acebound_table* table, const char* name,
                                          const int32_t* codes, size_t rows,
                                          const char* const* labels, size_t levels,
                                          acebound_type type);

/** @} */

/** @defgroup fits Fits
 *  @{ */

/** A checked problem for one treatment and one outcome. It serves any number of queries. */
typedef struct acebound_fit acebound_fit;

/** Checks a problem and plans how to answer it.
 *  @param[out] out The caller's new fit, which needs none of the other handles afterwards.
 *  @param graph The causal graph.
 *  @param table The data.
 *  @param options May be NULL for the defaults.
 *  @param progress May be NULL.
 *  @param payload Passed to `progress` during this call; may be NULL.
 *  @retval ACEBOUND_ERROR_GRAPH The graph has a cycle, or lacks the treatment or the outcome.
 *  @retval ACEBOUND_ERROR_DATA A column is absent, empty or unusable.
 *  @retval ACEBOUND_ERROR_ASSUMPTION An assumption does not fit the graph or the variables.
 *  @retval ACEBOUND_ERROR_LIMIT The problem is too large.
 *  @retval ACEBOUND_ERROR_CANCELLED `progress` asked to stop. */
acebound_status acebound_fit_new(acebound_fit** out, const acebound_graph* graph,
                                 const acebound_table* table, const acebound_options* options,
                                 acebound_progress progress, void* payload);

/** Releases a fit.
 *  @param fit May be NULL. */
void acebound_fit_free(acebound_fit* fit);

/** @} */

/** @defgroup queries Queries
 *  What to ask of a fit. A treatment with two levels needs neither `from` nor `to`.
 *  @{ */

/** A question, which any fit may be asked. */
typedef struct acebound_query acebound_query;

/** The quantity to bound: one of #acebound_estimand_code. */
typedef int32_t acebound_estimand;

/** The values of #acebound_estimand. */
enum acebound_estimand_code {
  ACEBOUND_ESTIMAND_ACE = 0,   /**< E[Y(to) - Y(from)], the average causal effect. */
  ACEBOUND_ESTIMAND_MEAN = 1,  /**< E[Y(to)]. */
  ACEBOUND_ESTIMAND_ATT = 2,   /**< The effect among the units whose treatment was `to`. */
  ACEBOUND_ESTIMAND_RATIO = 3, /**< E[Y(to)] / E[Y(from)]. */
  ACEBOUND_ESTIMAND_LATE = 4   /**< The effect among an instrument's compliers. */
};

/** Makes a query with every default.
 *  @param[out] out The caller's new query.
 *  @retval ACEBOUND_ERROR_ARGUMENT `out` is NULL. */
acebound_status acebound_query_new(acebound_query** out);

/** Releases a query.
 *  @param query May be NULL. */
void acebound_query_free(acebound_query* query);

/** Chooses the quantity to bound. Default: #ACEBOUND_ESTIMAND_ACE.
 *  @param query The query to change.
 *  @param estimand The quantity.
 *  @retval ACEBOUND_ERROR_ARGUMENT The quantity is unknown. */
acebound_status acebound_query_set_estimand(acebound_query* query, acebound_estimand estimand);

/** Sets the treatment value to compare against.
 *  @param query The query to change.
 *  @param value In the treatment's own units.
 *  @retval ACEBOUND_ERROR_ARGUMENT The value is not finite. */
acebound_status acebound_query_set_from(acebound_query* query, double value);

/** The same as acebound_query_set_from(), from text.
 *  @param query The query to change.
 *  @param label A level of the treatment, or a number spelt out.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_query_set_from_label(acebound_query* query, const char* label);

/** Adds a treatment value to bound the effect at. Results keep the order of these calls.
 *  @param query The query to change.
 *  @param value In the treatment's own units.
 *  @retval ACEBOUND_ERROR_ARGUMENT The value is not finite. */
acebound_status acebound_query_add_to(acebound_query* query, double value);

/** The same as acebound_query_add_to(), from text.
 *  @param query The query to change.
 *  @param label A level of the treatment, or a number spelt out.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_query_add_to_label(acebound_query* query, const char* label);

/** Limits the query to a subgroup of pre-treatment covariates. Default: everyone.
 *  @param query The query to change.
 *  @param condition Such as `age >= 50`, or "" for everyone; checked when the query is answered.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_query_set_where(acebound_query* query, const char* condition);

/** Sets how often the confidence interval covers the true effect. Default: 0.95.
 *  @param query The query to change.
 *  @param level Strictly between 0 and 1.
 *  @retval ACEBOUND_ERROR_ARGUMENT The level is out of range. */
acebound_status acebound_query_set_level(acebound_query* query, double level);

/** Asks for conventional point estimates beside the bounds, in the frame `baselines`. Default: no.
 *  @param query The query to change.
 *  @param wanted 0 for no, and any other number for yes.
 *  @retval ACEBOUND_ERROR_ARGUMENT `query` is NULL. */
acebound_status acebound_query_set_baselines(acebound_query* query, int32_t wanted);

/** Asks for the bounds as one assumption's number varies, in the frames `sensitivity`, `tipping`
 *  and `yardsticks`. Default: none.
 *  @param query The query to change.
 *  @param assumption `confounding(X)` or `slope(X -> Y)`, or "" for none; checked when the query is
 *         answered. The values replace any number that the fit has for it.
 *  @param values The numbers to try.
 *  @param count The length of `values`, or 0 for a default grid.
 *  @retval ACEBOUND_ERROR_ARGUMENT A value is not finite. */
acebound_status acebound_query_set_sensitivity(acebound_query* query, const char* assumption,
                                               const double* values, size_t count);

/** Adds a step to the frame `ladder`, which gives the bounds as each step's assumptions join the
 *  fit's own and the earlier steps'. Default: no steps.
 *  @param query The query to change.
 *  @param assumptions One or more assumptions.
 *  @retval ACEBOUND_ERROR_ASSUMPTION The text is malformed.
 *  @retval ACEBOUND_ERROR_LIMIT The text is too long. */
acebound_status acebound_query_add_ladder_step(acebound_query* query, const char* assumptions);

/** @} */

/** @defgroup results Results
 *  A result is a set of named frames. Later versions may add frames and columns, so find them by
 *  name.
 *
 *  `summary` has one row:
 *  | Column | Meaning |
 *  |---|---|
 *  | `status` | "ok", "falsified" or "unconverged"; see #acebound_verdict_code |
 *  | `method` | "identified", "closed_form", "exact" or "adversarial" |
 *  | `method_requested` | "auto" or "adversarial" |
 *  | `guarantee` | "sharp" (proved), "valid" (proved to hold the sharp bounds) or "estimated" |
 *  | `conclusion` | what the bounds say, in plain words |
 *  | `explanation`, `formula` | the route in a sentence; the formula, or NULL if not identified |
 *  | `query`, `treatment`, `outcome`, `from`, `where`, `level` | the question |
 *  | `rows`, `rows_dropped`, `observations` | the data used |
 *  | `fit_statistic`, `fit_p_value`, `fit_constraint` | the test of the graph and assumptions |
 *  | `sensitivity_assumption`, `sensitivity_conclusion`, `ladder_conclusion` | NULL unless asked |
 *
 *  `effects` has one row for each `to`, and none when falsified. `to`, like `from`, holds numbers,
 *  or text where the treatment's levels are words.
 *  | Column | Meaning |
 *  |---|---|
 *  | `to`, `lower`, `upper` | the bounds at this treatment value; an end may be infinite |
 *  | `ci_lower`, `ci_upper` | the confidence interval for the effect |
 *  | `attained_lower`, `attained_upper` | the best models found, where short of proved bounds |
 *
 *  `searches` has one row for each adversarial search: `to`, `side` ("lower" or "upper"),
 *  `uncorrected` (the extreme model's own effect), `misfit`, `gap`, `steps` and `converged`.
 *  `trace` follows each search on its way: `to`, `side`, `step`, `effect` and `misfit`.
 *
 *  `assumptions` (defaults included) and `notes` have the column `text`. `variables` has `name`,
 *  `type` and `levels` (their number; NaN if continuous).
 *
 *  The other frames have no rows unless the query asks for them. Bounds are NaN in a falsified row.
 *  | Frame | Columns |
 *  |---|---|
 *  | `baselines` | `method`, `to`, `estimate`, `ci_lower`, `ci_upper`, `assumption` |
 *  | `sensitivity` | `value`, `to`, `status`, `lower`, `upper`, `ci_lower`, `ci_upper` |
 *  | `tipping` | `to`, and the values at which the `bounds` and the `interval` reach no effect |
 *  | `yardsticks` | `covariate`, and the `factor` by which it moves the odds of treatment |
 *  | `ladder` | `step` (0 adds nothing), `assumption`, and from `to` on as in `sensitivity` |
 *
 *  A tipping value is NaN if the sign is never settled, and infinite if it is never lost.
 *  @{ */

/** The answer to one query. It never changes. */
typedef struct acebound_result acebound_result;

/** How a query ended: one of #acebound_verdict_code. */
typedef int32_t acebound_verdict;

/** The values of #acebound_verdict. */
enum acebound_verdict_code {
  ACEBOUND_VERDICT_OK = 0,         /**< The bounds are as the guarantee says. */
  ACEBOUND_VERDICT_FALSIFIED = 1,  /**< The data contradict the model; there are no bounds. */
  ACEBOUND_VERDICT_UNCONVERGED = 2 /**< The search did not finish; the bounds are valid but wide. */
};

/** One end of the bounds: one of #acebound_side_code. */
typedef int32_t acebound_side;

/** The values of #acebound_side. */
enum acebound_side_code {
  ACEBOUND_SIDE_LOWER = 0, /**< The smallest effect. */
  ACEBOUND_SIDE_UPPER = 1  /**< The largest effect. */
};

/** Answers a query. Most of the work happens here.
 *  @param[out] out The caller's new result, which needs neither the fit nor the query afterwards.
 *  @param fit The problem.
 *  @param query May be NULL for the defaults.
 *  @param progress May be NULL.
 *  @param payload Passed to `progress` during this call; may be NULL.
 *  @retval ACEBOUND_ERROR_ARGUMENT The query does not fit the treatment.
 *  @retval ACEBOUND_ERROR_DATA A treatment level never occurs, or the subgroup is empty.
 *  @retval ACEBOUND_ERROR_ASSUMPTION A curve's or a ladder's assumption does not fit the problem.
 *  @retval ACEBOUND_ERROR_UNSUPPORTED No route can honour the query and the assumptions.
 *  @retval ACEBOUND_ERROR_LIMIT The problem is too large for every route.
 *  @retval ACEBOUND_ERROR_CANCELLED `progress` asked to stop; the fit stays usable. */
acebound_status acebound_result_new(acebound_result** out, const acebound_fit* fit,
                                    const acebound_query* query, acebound_progress progress,
                                    void* payload);

/** Releases a result, with the frames and text borrowed from it.
 *  @param result May be NULL. */
void acebound_result_free(acebound_result* result);

/** Says how the query ended. Check it before using the bounds.
 *  @param[out] verdict The verdict.
 *  @param result The result.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_result_get_verdict(acebound_verdict* verdict,
                                            const acebound_result* result);

/** Reads the bounds at one treatment value.
 *  @param[out] lower The smallest effect; may be minus infinity.
 *  @param[out] upper The largest effect; may be infinity.
 *  @param result The result.
 *  @param index Which `to`, from 0.
 *  @retval ACEBOUND_ERROR_ARGUMENT There is no such effect, as when the model is falsified. */
acebound_status acebound_result_get_bounds(double* lower, double* upper,
                                           const acebound_result* result, size_t index);

/** Reads the confidence interval at one treatment value.
 *  @param[out] lower Its lower end; may be minus infinity.
 *  @param[out] upper Its upper end; may be infinity.
 *  @param result The result.
 *  @param index Which `to`, from 0.
 *  @retval ACEBOUND_ERROR_ARGUMENT There is no such effect, as when the model is falsified. */
acebound_status acebound_result_get_interval(double* lower, double* upper,
                                             const acebound_result* result, size_t index);

/** Lists a result's frames: call it with 0, 1, 2 and so on until it gives NULL.
 *  @param[out] name Borrowed for the result's life; NULL past the last frame.
 *  @param result The result.
 *  @param index Counts from 0.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_result_get_frame_name(const char** name, const acebound_result* result,
                                               size_t index);

/** Finds one of a result's frames.
 *  @param[out] frame Borrowed for the result's life; do not free it.
 *  @param result The result.
 *  @param name Such as "summary" or "effects".
 *  @retval ACEBOUND_ERROR_ARGUMENT There is no such frame. */
acebound_status acebound_result_get_frame(const acebound_frame** frame,
                                          const acebound_result* result, const char* name);

/** Gives the result as one JSON object, in which an infinite end is `null`.
 *  @param[out] text Borrowed for the result's life.
 *  @param result The result.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_result_get_json(const char** text, const acebound_result* result);

/** Gives the result as a report for people to read.
 *  @param[out] text Borrowed for the result's life; its lines end with a line feed.
 *  @param result The result.
 *  @retval ACEBOUND_ERROR_ARGUMENT An argument is NULL. */
acebound_status acebound_result_get_report(const char** text, const acebound_result* result);

/** Draws units from the model that attains one bound, so that anyone can check that it matches the
 *  data and has that effect. The frame has a column for each observed variable, in the data's own
 *  values, and then each unit's outcomes under both treatment values: for the outcome Y, `Y(from)`
 *  (left out for a mean) and `Y(to)`.
 *  @param[out] out The caller's new frame.
 *  @param fit The problem.
 *  @param query Has a single `to`; may be NULL for the defaults.
 *  @param side Which bound.
 *  @param rows How many units to draw, from 1 to 10,000,000.
 *  @param progress May be NULL.
 *  @param payload Passed to `progress` during this call; may be NULL.
 *  @retval ACEBOUND_ERROR_ARGUMENT The query has several `to`, or a number is out of range.
 *  @retval ACEBOUND_ERROR_UNSUPPORTED The search cannot honour the query and the assumptions.
 *  @retval ACEBOUND_ERROR_CANCELLED `progress` asked to stop; the fit stays usable. */
acebound_status acebound_fit_draw_witness(acebound_frame** out, const acebound_fit* fit,
                                          const acebound_query* query, acebound_side side,
                                          size_t rows, acebound_progress progress, void* payload);

/** @} */

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,performance-enum-size,cppcoreguidelines-*)

#endif
