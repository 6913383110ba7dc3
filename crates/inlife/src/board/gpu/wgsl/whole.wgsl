// One invocation holds a whole board in registers, so it needs no halo and no neighbours.
// The boards lie as they do on the host, and are advanced in place.

@group(1) @binding(1) var<storage, read_write> boards: array<u32>;

var<private> cells: array<u32, WORDS>;

@compute @workgroup_size(WORKGROUP_BOARDS)
fn advance(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if id.x < params.boards {
        let stride = (COLUMNS + 1u) / 2u * 2u;
        let start = id.x * stride * (WORDS / COLUMNS);
        cells[#] = boards[start + # / COLUMNS * stride + # % COLUMNS];
        for (var left = generations_of(id.x); left > 0u; left--) {
            generation();
        }
        boards[start + # / COLUMNS * stride + # % COLUMNS] = cells[#];
    }
    count_workgroup(lane);
}
