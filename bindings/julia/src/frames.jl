const CELL_FLAG = 1
const CELL_TEXT = 2

function text_column(frame::Opaque, column::Int, rows::Int)::Vector
    text = Ref{Cstring}()
    cells = Vector{Union{String,Missing}}(missing, rows)
    for row in 1:rows
        @checked frame_get_text(
            text::Ref{Cstring}, frame::Opaque, column::Csize_t, (row - 1)::Csize_t
        )
        text[] == C_NULL || (cells[row] = unsafe_string(text[]))
    end
    return any(ismissing, cells) ? cells : Vector{String}(cells)
end

function number_column(::Type{T}, frame::Opaque, column::Int, rows::Int)::Vector where {T}
    start = Ref{Ptr{Float64}}()
    @checked frame_get_numbers(start::Ref{Ptr{Float64}}, frame::Opaque, column::Csize_t)
    numbers = unsafe_wrap(Vector{Float64}, start[], rows)
    any(isnan, numbers) || return Vector{T}(numbers)
    return Union{T,Missing}[isnan(number) ? missing : number for number in numbers]
end

"Copies a frame's names and columns. The caller keeps the frame's owner alive."
function read_frame(frame::Opaque)::Tuple{Vector{Symbol},Vector{Vector}}
    height, width = Ref{Csize_t}(), Ref{Csize_t}()
    @checked frame_get_size(height::Ref{Csize_t}, width::Ref{Csize_t}, frame::Opaque)
    rows, name, cell = Int(height[]), Ref{Cstring}(), Ref{Int32}()
    names, columns = Symbol[], Vector[]
    for column in 0:(Int(width[]) - 1)
        @checked frame_get_column(
            name::Ref{Cstring}, cell::Ref{Int32}, frame::Opaque, column::Csize_t
        )
        push!(names, Symbol(unsafe_string(name[])))
        push!(columns, if cell[] == CELL_TEXT
            text_column(frame, column, rows)
        else
            number_column(cell[] == CELL_FLAG ? Bool : Float64, frame, column, rows)
        end)
    end
    return names, columns
end

function as_columns(frame::Opaque)::NamedTuple
    names, columns = read_frame(frame)
    return NamedTuple{Tuple(names)}(Tuple(columns))
end

function as_rows(frame::Opaque)::Vector{<:NamedTuple}
    names, columns = read_frame(frame)
    Row = NamedTuple{Tuple(names),Tuple{map(eltype, columns)...}}
    rows = Vector{Row}(undef, isempty(columns) ? 0 : length(first(columns)))
    for row in eachindex(rows)
        rows[row] = Row(Tuple(Any[column[row] for column in columns]))
    end
    return rows
end

"Converts a frame that we own with `as_rows` or `as_columns`, and frees it."
take(convert::Function, frame::Handle{:frame}) = consume(owner -> convert(owner.pointer), frame)
