// A sheet is cut into strips seven words wide, and the strips, end to end, into blocks of eight
// rows. A lane keeps one block in 64 registers, and a team of lanes, one below another, is a tile.
// Wrong cells creep in from a tile's border at one a generation, so MARGIN cells all round are
// worked out and thrown away: two lanes at each end, and the eighth word of each row.
//
// That word holds the cells east of the strip in its low half and those west of it in its high
// half, which makes a row a ring of 256 cells. In registers the ring is interleaved: cell x is bit
// x / 8 of word x % 8. A cell's neighbours are then in the same bit of the next words, and a row
// takes two rotations a generation where it would take sixteen double shifts.

@group(0) @binding(0) var<storage> input: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

const GROUP = 128u;
const MARGIN_LANES = MARGIN / 8u;

// Eight words of each of four rows, and eight words of one.
alias Rows = array<vec4u, 8>;
alias Row = array<vec4u, 2>;

// This lane's block, and the nearest rows of the lanes next to it.
var<private> upper: Rows;
var<private> lower: Rows;
var<private> above: Row;
var<private> below: Row;

fn top_row() -> Row {
    var row: Row;
    row[# / 4u][# % 4u] = upper[#].x;
    return row;
}

fn bottom_row() -> Row {
    var row: Row;
    row[# / 4u][# % 4u] = lower[#].w;
    return row;
}

// Of the groups of `size` bits in two words, those at even places, and those at odd ones.
fn evens(a: vec4u, b: vec4u, size: u32) -> vec4u {
    let mask = vec4(0xffffffffu / ((1u << size) + 1u));
    return (a & mask) | ((b << vec4(size)) & ~mask);
}

fn odds(a: vec4u, b: vec4u, size: u32) -> vec4u {
    let mask = vec4(0xffffffffu / ((1u << size) + 1u));
    return ((a >> vec4(size)) & mask) | (b & ~mask);
}

// Trades one bit of each cell's place in its word for one bit of the word's number.
fn riffle(w: Rows, size: u32) -> Rows {
    return Rows(
        evens(w[0], w[4], size), odds(w[0], w[4], size), evens(w[1], w[5], size), odds(w[1], w[5], size),
        evens(w[2], w[6], size), odds(w[2], w[6], size), evens(w[3], w[7], size), odds(w[3], w[7], size),
    );
}

fn unriffle(w: Rows, size: u32) -> Rows {
    return Rows(
        evens(w[0], w[1], size), evens(w[2], w[3], size), evens(w[4], w[5], size), evens(w[6], w[7], size),
        odds(w[0], w[1], size), odds(w[2], w[3], size), odds(w[4], w[5], size), odds(w[6], w[7], size),
    );
}

// Makes a ring of `words` and the word to their west, and interleaves it.
fn interleave(words: Rows, west: vec4u) -> Rows {
    var ring = words;
    ring[7] = (words[7] & vec4(0xffffu)) | (west & vec4(0xffff0000u));
    return riffle(riffle(riffle(riffle(riffle(ring, 16u), 8u), 4u), 2u), 1u);
}

fn deinterleave(ring: Rows) -> Rows {
    return unriffle(unriffle(unriffle(unriffle(unriffle(ring, 1u), 2u), 4u), 8u), 16u);
}

// The length of a sheet's column, in fours of rows.
fn column_length() -> u32 { return launch.boards * pitch() / 4u; }

// Four rows of the strip that begins at `column` of the board.
fn load(column: u32, at: u32) -> Rows {
    var words: Rows;
    words[#] = input[min(column + # + 1u, columns() + 1u) * column_length() + at];
    return interleave(words, input[column * column_length() + at]);
}

fn store(column: u32, at: u32, ring: Rows) {
    let words = deinterleave(ring);
    if # < 7u && column + # < columns() { output[(column + # + 1u) * column_length() + at] = words[#]; }
}

// Advances the blocks from `first` on, as far as the team reaches, but not as far as `end`.
fn advance_tile(first: u32, end: u32, lane: u32, lanes: u32) {
    let strip_length = column_length() / 2u;
    let total = (columns() + 6u) / 7u * strip_length;
    // A lane before the start or past the end is beyond a margin, so any block will do for it.
    let index = min(first + lane - MARGIN_LANES, total - 1u);
    let column = index / strip_length * 7u;
    let block = index % strip_length;
    let generations = generations_of(8u * block / pitch());
    upper = load(column, 2u * block);
    lower = load(column, 2u * block + 1u);

    // Rows above the board have numbers that wrap round to huge ones.
    let y = 8u * block % pitch() - MARGIN;
    let at_edge = y >= launch.height || y + 8u > launch.height || column == 0u
        || 32u * (column + 7u) + MARGIN > launch.width;
    let upper_inside = select(vec4(0u), ~vec4(0u), y + vec4(0u, 1u, 2u, 3u) < vec4(launch.height));
    let lower_inside = select(vec4(0u), ~vec4(0u), y + vec4(4u, 5u, 6u, 7u) < vec4(launch.height));
    var inside: Rows;
    inside[#] = vec4(on_board(column + #));
    inside = interleave(inside, vec4(on_board(column - 1u)));

    for (var step = 0u; step < launch.count; step++) {
        if !WRAPS && at_edge {
            upper[#] &= inside[#] & upper_inside;
            lower[#] &= inside[#] & lower_inside;
        }
        exchange(lane);
        if step < generations {
            generation();
        }
    }

    if lane >= MARGIN_LANES && lane + MARGIN_LANES < lanes && first + lane - MARGIN_LANES < min(end, total) {
        store(column, 2u * block, upper);
        store(column, 2u * block + 1u, lower);
    }
}
