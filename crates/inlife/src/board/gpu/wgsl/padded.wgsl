// A padded buffer holds boards one below another, each with a halo all round: HALO rows above and
// below, and a word at either side. It is stored column by column, so that a tile's invocations,
// whose blocks lie one below another, read and write consecutive addresses.

@group(1) @binding(0) var<storage> input: array<u32>;
@group(1) @binding(1) var<storage, read_write> output: array<u32>;

// The output again, for `wrap`, in which one invocation may read a word while another writes it.
@group(1) @binding(1) var<storage, read_write> tori: array<atomic<u32>>;

struct Invocation {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(num_workgroups) workgroups: vec3u,
}

// The invocations in the launch. There may be more words than that, so each entry point loops.
fn invocations(invocation: Invocation) -> u32 { return invocation.workgroups.x * WORKGROUP_WORDS; }

// Where a word lies in a padded buffer. The column and the row count from the corner of the halo.
fn address(board: u32, column: u32, row: u32) -> u32 {
    return (column * params.boards + board) * pitch() + row;
}

// Where a word of the rows being copied, in the host's order, lies in a padded buffer.
fn address_of_copied(index: u32) -> u32 {
    let row = index / host_columns();
    let y = params.first + row % params.count;
    return address(row / params.count, index % host_columns() + 1u, y + HALO);
}

fn words_copied() -> u32 { return params.boards * params.count * host_columns(); }

// Copies rows into a padded buffer.
@compute @workgroup_size(WORKGROUP_WORDS)
fn scatter(invocation: Invocation) {
    for (var index = invocation.id.x; index < words_copied(); index += invocations(invocation)) {
        output[address_of_copied(index)] = input[index];
    }
    count_workgroup(invocation.lane);
}

// Copies rows out of a padded buffer.
@compute @workgroup_size(WORKGROUP_WORDS)
fn gather(invocation: Invocation) {
    for (var index = invocation.id.x; index < words_copied(); index += invocations(invocation)) {
        output[index] = input[address_of_copied(index)] & on_board(index % host_columns());
    }
    count_workgroup(invocation.lane);
}

// What belongs at a place in the halo of a torus, which may be so small that it repeats there.
fn wrapped(board: u32, column: u32, row: u32) -> u32 {
    let y = (row + params.height - HALO % params.height) % params.height;
    var x = (32u * column + params.width - 32u % params.width) % params.width;
    var word = 0u;
    for (var filled = 0u; filled < 32u;) {
        let cells = atomicLoad(&tori[address(board, x / 32u + 1u, y + HALO)]) & on_board(x / 32u);
        word |= (cells >> (x % 32u)) << filled;
        let taken = min(32u - x % 32u, params.width - x);
        filled += taken;
        x = (x + taken) % params.width;
    }
    return word;
}

// Fills the halos of tori. The last word of a row may be part halo; its cells are written back as
// they were, so it does not matter whether they are read before or after.
@compute @workgroup_size(WORKGROUP_WORDS)
fn wrap(invocation: Invocation) {
    let sides = 3u * params.height;
    let each = sides + 2u * HALO * (columns() + 2u);
    for (var index = invocation.id.x; index < params.boards * each; index += invocations(invocation)) {
        let at = index % each;
        var column: u32;
        var row: u32;
        if at < sides {
            column = select(columns() + at / params.height - 1u, 0u, at < params.height);
            row = HALO + at % params.height;
        } else {
            column = (at - sides) / (2u * HALO);
            row = (at - sides) % (2u * HALO);
            row += select(0u, params.height, row >= HALO);
        }
        atomicStore(&tori[address(index / each, column, row)], wrapped(index / each, column, row));
    }
    count_workgroup(invocation.lane);
}
