//! The thread that reads what the player types, so that a signal can end the wait for it.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::thread;

use crossbeam::channel::{Receiver, Sender, bounded};
use rustyline::DefaultEditor;

const MAX_LINE_BYTES: u64 = 4096;

/// Each prompt that is sent gets one line back. The channel closes once the player has left.
pub struct Lines {
    pub prompts: Sender<String>,
    pub typed: Receiver<String>,
    /// Whether the terminal shows the line as it is typed.
    pub is_echoed: bool,
    /// The terminal's mode. The editor changes it while it waits, and a signal may end that wait.
    #[cfg(unix)]
    mode: Option<nix::sys::termios::Termios>,
}

impl Lines {
    pub fn start() -> Self {
        let ((prompts, asked), (lines, typed)) = (bounded::<String>(1), bounded(0));
        let is_echoed = io::stdin().is_terminal() && io::stdout().is_terminal();
        thread::spawn(move || {
            let mut editor = is_echoed.then(DefaultEditor::new).and_then(Result::ok);
            for prompt in asked {
                let line = editor.as_mut().map_or_else(|| plain(&prompt), |it| edited(it, &prompt));
                if line.is_none_or(|line| lines.send(line).is_err()) {
                    return;
                }
            }
        });
        Self {
            prompts,
            typed,
            is_echoed,
            #[cfg(unix)]
            mode: nix::sys::termios::tcgetattr(io::stdin()).ok().filter(|_| is_echoed),
        }
    }
}

#[cfg(unix)]
impl Drop for Lines {
    fn drop(&mut self) {
        use nix::sys::termios::{SetArg, tcsetattr};
        self.mode.iter().for_each(|mode| _ = tcsetattr(io::stdin(), SetArg::TCSANOW, mode));
    }
}

/// With the arrow keys and a history. Ctrl-C and Ctrl-D give none.
fn edited(editor: &mut DefaultEditor, prompt: &str) -> Option<String> {
    let line = editor.readline(prompt).ok()?;
    editor.add_history_entry(&line).ok()?;
    Some(line)
}

/// None at the end of input, or at a line over the limit.
fn plain(prompt: &str) -> Option<String> {
    write!(io::stdout(), "{prompt}").and_then(|()| io::stdout().flush()).ok()?;
    let mut line = Vec::new();
    let length = io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
    if length as u64 == MAX_LINE_BYTES {
        log::error!("a line is longer than {MAX_LINE_BYTES} bytes");
        return None;
    }
    (length > 0).then(|| String::from_utf8_lossy(&line).into())
}
