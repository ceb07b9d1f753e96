//! The signals that stop a job and keep what it has played.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::api::CancelToken;

/// A second Ctrl-C leaves at once, with `status`. The other signals may repeat, as they do when a
/// terminal closes.
pub(super) fn cancel_on_signals(cancel: &CancelToken, status: i32) -> io::Result<()> {
    let has_had_ctrl_c = Arc::new(AtomicBool::new(false));
    flag::register_conditional_shutdown(SIGINT, status, has_had_ctrl_c.clone())?;
    flag::register(SIGINT, has_had_ctrl_c)?;
    flag::register(SIGINT, cancel.flag())?;
    flag::register(SIGTERM, cancel.flag())?;
    #[cfg(unix)]
    if !ignores_hangups() {
        flag::register(signal_hook::consts::SIGHUP, cancel.flag())?;
    }
    Ok(())
}

/// Under `nohup` a job must play on. No safe call reads a signal's disposition, but a child
/// inherits it.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    std::process::Command::new("/bin/sh")
        .args(["-c", "kill -HUP $$"])
        .status()
        .is_ok_and(|child| child.success())
}
