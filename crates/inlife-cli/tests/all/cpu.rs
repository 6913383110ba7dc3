//! `INLIFE_CPU` chooses the instruction set, or is refused.

use crate::shell::{Folder, NEXT_BOARD};
use inlife::Backend;

#[test]
fn each_instruction_set_of_this_cpu_can_be_named_in_any_letter_case() {
    let names = Backend::available().into_iter().map(|backend| backend.to_string().to_uppercase());
    for name in names.chain([String::new()]) {
        assert_eq!(
            Folder::new().ok(&format!("INLIFE_CPU={name} inlife run board.json")),
            NEXT_BOARD
        );
    }
}

#[test]
fn an_unknown_name_and_another_architecture_are_refused() {
    for name in ["avx", if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" }] {
        let line = format!("INLIFE_CPU={name} inlife run board.json");
        Folder::new().refuses(&line, "INLIFE_CPU: expected an instruction set of this CPU");
    }
}
