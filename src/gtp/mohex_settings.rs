//! MoHex's settings that the engine does not have. They are accepted so that its config files load.

use std::ops::RangeInclusive;

/// What a node costs MoHex, so that `max_nodes` bounds memory as it does there.
const NODE_BYTES: u64 = 176;
/// The node counts that lie within the range of `max_memory`.
const NODES: RangeInclusive<u64> = (1_u64 << 20).div_ceil(NODE_BYTES)..=(1 << 36) / NODE_BYTES;

const BOARD: &str = "backup_ice_info use_decompositions use_ice use_vcs";
const ICE: &str = "backup_opponent_dead find_all_pattern_dominators find_all_pattern_killers \
    find_permanently_inferior find_presimplicial_pairs find_three_sided_dead_regions \
    iterative_dead_regions use_hand_coded_patterns";
const VC: &str = "and_over_edge incremental_builds limit_fulls limit_or use_non_edge_patterns \
    use_patterns";
const DATABASE: &str = "max_stones trans_stones use_flipped_states use_proof_transpositions";

/// The settings with no effect here: each group, and its keys with spaces between them.
pub static IGNORED: &[(&str, &str)] = &[
    ("param_book", "book_count_weight book_min_count"),
    ("param_book_builder", "alpha expand_threshold expand_width num_threads use_ice use_widening"),
    (
        "param_dfpn",
        "db_bak_filename db_bak_period db_bak_start guifx_deep_bounds tt_bak_filename tt_bak_period \
        tt_bak_start tt_bits",
    ),
    ("param_dfpn_db", DATABASE),
    (
        "param_dfs",
        "backup_ice_info move_ordering shrink_proofs tt_size update_depth use_decompositions \
        use_guifx",
    ),
    ("param_dfs_db", DATABASE),
    (
        "param_mohex",
        "backup_ice_info bias_term extend_unstable_search fillin_map_bits first_play_urgency \
        lazy_delete livegfx_interval lock_free move_select number_playouts_per_visit \
        perform_pre_search playout_global_gamma_cap prior_pruning randomize_rave_frequency \
        search_singleton time_control_override use_root_data vc_progressive_bias vcm_gamma \
        weight_rave_updates",
    ),
    ("param_mohex_policy", "pattern_heuristic"),
    ("param_player_board", BOARD),
    ("param_player_ice", ICE),
    ("param_player_vc", VC),
    ("param_solver_board", BOARD),
    ("param_solver_ice", ICE),
    ("param_solver_vc", VC),
];

pub fn is_ignored(group: &str, key: &str) -> bool {
    let is_listed =
        |&(name, keys): &(&str, &str)| name == group && keys.split(' ').any(|k| k == key);
    IGNORED.iter().any(is_listed)
}

/// The `max_memory` that stands for `max_nodes`.
pub fn max_memory(max_nodes: u64) -> u64 {
    max_nodes.clamp(*NODES.start(), *NODES.end()) * NODE_BYTES
}

#[cfg(test)]
mod tests {
    use crate::engine::{Setting, Settings};

    #[test]
    fn no_setting_of_the_engine_is_ignored() {
        for Setting { group, param, .. } in Settings::default().list() {
            assert!(!super::is_ignored(group, param.key), "{}", param.key);
        }
    }
}
