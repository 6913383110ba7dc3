// A padded buffer is cut into stripes seven words wide, and the stripes, end to end, into blocks of
// four rows. An invocation keeps one block in 32 registers, and a workgroup's blocks, one below
// another, are a tile. Wrong cells spread in from a tile's border at one a generation, so a halo of
// HALO cells all round is computed and discarded: four blocks at each end, and the eighth word of
// each row.
//
// That word holds the cells east of the stripe in its low half and those west of it in its high
// half, which makes a row a ring of 256 cells. In registers the ring is interleaved: cell x is bit
// x / 8 of word x % 8. A cell's neighbours are then in the same bit of the next words, and a row
// takes two rotations a generation where it would take sixteen double shifts.

@group(1) @binding(0) var<storage> input: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> output: array<vec4u>;

const HALO_BLOCKS = HALO / 4u;

// Eight words of each of four rows, and eight words of one.
alias Block = array<vec4u, 8>;
alias Row = array<vec4u, 2>;

// This invocation's block, and the nearest rows of the blocks next to it.
var<private> cells: Block;
var<private> above: Row;
var<private> below: Row;

// The first and last row of every block in the tile. They are not zeroed before a launch.
var<workgroup> top_rows: array<array<vec4u, TILE_BLOCKS>, 2>;
var<workgroup> bottom_rows: array<array<vec4u, TILE_BLOCKS>, 2>;

// Fills `above` and `below`. The two ends of the tile get each other's rows, which only the halo sees.
fn exchange_rows(lane: u32) {
    var top: Row;
    var bottom: Row;
    top[# / 4u][# % 4u] = cells[#].x;
    bottom[# / 4u][# % 4u] = cells[#].w;
    top_rows[0][lane] = top[0];
    top_rows[1][lane] = top[1];
    bottom_rows[0][lane] = bottom[0];
    bottom_rows[1][lane] = bottom[1];
    workgroupBarrier();
    let previous = (lane + TILE_BLOCKS - 1u) % TILE_BLOCKS;
    let next = (lane + 1u) % TILE_BLOCKS;
    above = Row(bottom_rows[0][previous], bottom_rows[1][previous]);
    below = Row(top_rows[0][next], top_rows[1][next]);
    workgroupBarrier();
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
fn riffle(w: Block, size: u32) -> Block {
    return Block(
        evens(w[0], w[4], size), odds(w[0], w[4], size), evens(w[1], w[5], size), odds(w[1], w[5], size),
        evens(w[2], w[6], size), odds(w[2], w[6], size), evens(w[3], w[7], size), odds(w[3], w[7], size),
    );
}

fn unriffle(w: Block, size: u32) -> Block {
    return Block(
        evens(w[0], w[1], size), evens(w[2], w[3], size), evens(w[4], w[5], size), evens(w[6], w[7], size),
        odds(w[0], w[1], size), odds(w[2], w[3], size), odds(w[4], w[5], size), odds(w[6], w[7], size),
    );
}

// Makes a ring of `words` and the word to their west, and interleaves it.
fn interleave(words: Block, west: vec4u) -> Block {
    var ring = words;
    ring[7] = (words[7] & vec4(0xffffu)) | (west & vec4(0xffff0000u));
    return riffle(riffle(riffle(riffle(riffle(ring, 16u), 8u), 4u), 2u), 1u);
}

fn deinterleave(ring: Block) -> Block {
    return unriffle(unriffle(unriffle(unriffle(unriffle(ring, 1u), 2u), 4u), 8u), 16u);
}

// The number of blocks in a stripe, which is also the length of a column of `input`.
fn stripe_blocks() -> u32 { return params.boards * pitch() / 4u; }

// A block of the stripe that begins at `column` of the board.
fn load(column: u32, block: u32) -> Block {
    var words: Block;
    words[#] = input[min(column + # + 1u, columns() + 1u) * stripe_blocks() + block];
    return interleave(words, input[column * stripe_blocks() + block]);
}

fn store(column: u32, block: u32, ring: Block) {
    let words = deinterleave(ring);
    if # < 7u && column + # < columns() { output[(column + # + 1u) * stripe_blocks() + block] = words[#]; }
}

// Kills the cells that lie off the board, in a block whose first word is at `column` and row `y`.
// The masks are computed afresh each generation, since keeping them would take twelve registers.
fn clear_outside(column: u32, y: u32) {
    let rows = select(vec4(0u), ~vec4(0u), y + vec4(0u, 1u, 2u, 3u) < vec4(params.height));
    // The ring begins with the stripe and its east halo, and ends with its west halo: two bits a word.
    let length = min(params.width - 32u * column, 256u - HALO);
    let west = select(0u, 0xc0000000u, column > 0u);
    cells[#] &= rows & vec4(((1u << ((length + 7u - #) / 8u)) - 1u) | west);
}

@compute @workgroup_size(TILE_BLOCKS)
fn advance(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = params.first_workgroup + workgroup_id.x;
    let total = (columns() + 6u) / 7u * stripe_blocks();
    // Before the first block this wraps round to a huge number.
    let index = tile * (TILE_BLOCKS - 2u * HALO_BLOCKS) + lane - HALO_BLOCKS;
    // An invocation before the first block or after the last is beyond a halo, so any block will do.
    let column = min(index, total - 1u) / stripe_blocks() * 7u;
    let block = min(index, total - 1u) % stripe_blocks();
    let generations = generations_of(4u * block / pitch());
    cells = load(column, block);

    // Rows above the board also have numbers that wrap round.
    let y = 4u * block % pitch() - HALO;
    let at_edge = y >= params.height || y + 4u > params.height || column == 0u
        || 32u * (column + 7u) + HALO > params.width;

    // Every invocation must reach every barrier, even if its own board has finished.
    for (var step = 0u; step < params.count; step++) {
        if !WRAPS && at_edge {
            clear_outside(column, y);
        }
        exchange_rows(lane);
        if step < generations {
            generation();
        }
    }

    if lane >= HALO_BLOCKS && lane < TILE_BLOCKS - HALO_BLOCKS && index < total {
        store(column, block, cells);
    }
    count_workgroup(lane);
}
