// One invocation holds a whole board in registers, so it needs no margins and no neighbours.
// The boards lie as they do on the host, and are advanced in place.

@group(0) @binding(1) var<storage, read_write> boards: array<u32>;

var<private> cells: array<u32, WORDS>;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= launch.boards {
        return;
    }
    let stride = (COLUMNS + 1u) / 2u * 2u;
    let start = id.x * stride * (WORDS / COLUMNS);
    cells[#] = boards[start + # / COLUMNS * stride + # % COLUMNS];
    for (var left = generations_of(id.x); left > 0u; left--) {
        generation();
    }
    boards[start + # / COLUMNS * stride + # % COLUMNS] = cells[#];
}
