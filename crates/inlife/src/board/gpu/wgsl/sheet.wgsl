// A sheet holds boards one below another, each with a margin all round: MARGIN rows above and
// below, and a word at either side. It is stored column by column, so that a tile's lanes, which
// lie one below another, read and write consecutive addresses.

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

const GROUP = 256u;

// Where a word lies in a sheet. The column and the row count from the corner of the margin.
fn address(board: u32, column: u32, row: u32) -> u32 {
    return (column * launch.boards + board) * pitch() + row;
}

// Where a word of the rows being copied, in the host's order, lies in a sheet.
fn address_of_copied(index: u32) -> u32 {
    let row = index / host_columns();
    let y = launch.first + row % launch.count;
    return address(row / launch.count, index % host_columns() + 1u, y + MARGIN);
}

fn words_copied() -> u32 { return launch.boards * launch.count * host_columns(); }

// Copies rows into a sheet.
@compute @workgroup_size(GROUP)
fn scatter(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < words_copied(); index += groups.x * GROUP) {
        output[address_of_copied(index)] = input[index];
    }
}

// Copies rows out of a sheet.
@compute @workgroup_size(GROUP)
fn gather(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < words_copied(); index += groups.x * GROUP) {
        output[index] = input[address_of_copied(index)] & on_board(index % host_columns());
    }
}

// What belongs at a place in the margin of a torus, which may be so small that it repeats there.
fn wrapped(board: u32, column: u32, row: u32) -> u32 {
    let y = (row + launch.height - MARGIN % launch.height) % launch.height;
    var x = (32u * column + launch.width - 32u % launch.width) % launch.width;
    var word = 0u;
    for (var filled = 0u; filled < 32u;) {
        let cells = output[address(board, x / 32u + 1u, y + MARGIN)] & on_board(x / 32u);
        word |= (cells >> (x % 32u)) << filled;
        let taken = min(32u - x % 32u, launch.width - x);
        filled += taken;
        x = (x + taken) % launch.width;
    }
    return word;
}

// Fills the margins of tori. The last word of a row may be part margin; its cells are written
// back as they were, so it does not matter who reads them when.
@compute @workgroup_size(GROUP)
fn wrap(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let sides = 3u * launch.height;
    let each = sides + 2u * MARGIN * (columns() + 2u);
    for (var index = id.x; index < launch.boards * each; index += groups.x * GROUP) {
        let at = index % each;
        var column: u32;
        var row: u32;
        if at < sides {
            column = select(columns() + at / launch.height - 1u, 0u, at < launch.height);
            row = MARGIN + at % launch.height;
        } else {
            column = (at - sides) / (2u * MARGIN);
            row = (at - sides) % (2u * MARGIN);
            row += select(0u, launch.height, row >= MARGIN);
        }
        output[address(index / each, column, row)] = wrapped(index / each, column, row);
    }
}
