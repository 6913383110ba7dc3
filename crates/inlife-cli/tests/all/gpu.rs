//! `--device gpu` runs on a GPU, or says why not.

use crate::shell::Folder;

#[test]
fn the_plane_is_refused() {
    Folder::new()
        .refuses("inlife run board.json --edges infinite --device gpu", "only bounded boards");
}

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_the_feature_names_it() {
    Folder::new().refuses("inlife run board.json --device gpu", "--features gpu");
}

#[test]
#[cfg(feature = "gpu")]
fn the_adapter_is_named_on_standard_error() {
    let folder = Folder::new();
    assert_eq!(folder.ok("inlife run board.json --device gpu 2>log"), crate::shell::NEXT_BOARD);
    assert!(
        folder.read("log").contains(&format!("Running on {}\n", inlife::gpu_adapter().unwrap()))
    );
}

#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn a_machine_without_a_driver_gets_an_error() {
    Folder::new()
        .refuses("VK_ICD_FILENAMES=none inlife run board.json --device gpu", "no GPU was found");
}

#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn wgpu_reads_its_settings_from_the_environment() {
    let folder = Folder::new();
    let run = "inlife run board.json --device gpu";
    folder.refuses(&format!("WGPU_BACKEND=dx12 {run}"), "no GPU was found");
    assert_eq!(folder.ok(&format!("WGPU_BACKEND=vulkan {run} 2>log")), crate::shell::NEXT_BOARD);
}
