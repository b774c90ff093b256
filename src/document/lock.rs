//! The lock of View/Print. It is a latch against slips, not encryption: the file stays readable.

use argon2::{
    Argon2, Params,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};

use super::{Document, describe::Pending};
use crate::{
    bundle::Loaded,
    engine::Edit,
    model::{Diagnostic, Location},
};

/// A file says how much work its password takes to check. It gets no more than this many KiB, over all passes.
const MOST_WORK: u64 = 512 * 1024;

impl Document {
    pub fn is_locked(&self) -> bool {
        self.state.lock().is_some()
    }

    /// What every way of changing the sheet asks first.
    pub fn check_unlocked(&self) -> Loaded<()> {
        if !self.is_locked() {
            return Ok(());
        }
        Err(refusal(format!("{} is locked, and cannot be changed", self.title()))
            .hint("unlock it in View/Print, or with the line `unlock PASSWORD`"))
    }

    /// Locks it, as one step of the history.
    pub fn lock(&mut self, password: &str) -> Loaded<()> {
        self.check_unlocked()?;
        if password.trim().is_empty() {
            return Err(refusal("a lock needs a password"));
        }
        let hash = Argon2::default().hash_password_with_salt(&letters(password), &rand::random::<[u8; 16]>());
        let hash = hash.map_err(|cause| refusal(format!("the password cannot be kept: {cause}")))?;
        self.set_lock(Some(hash.to_string()))
    }

    pub fn unlock(&mut self, password: &str) -> Loaded<()> {
        let lock = self.state.lock().ok_or_else(|| refusal("this sheet is not locked"))?;
        let is_modest = |hash: &PasswordHash| {
            Params::try_from(hash).is_ok_and(|cost| u64::from(cost.m_cost()) * u64::from(cost.t_cost()) <= MOST_WORK)
        };
        let forgotten = "if it is lost, delete the key `lock` from the character's file";
        let hash = PasswordHash::new(lock).ok().filter(is_modest);
        let hash = hash.ok_or_else(|| refusal("the lock is damaged, so that no password fits it").hint(forgotten))?;
        let verdict = Argon2::default().verify_password(&letters(password), &hash);
        verdict.map_err(|_| refusal("that is not the password").hint(forgotten))?;
        self.set_lock(None)
    }

    fn set_lock(&mut self, hash: Option<String>) -> Loaded<()> {
        let edit = Edit::Lock(hash);
        let description = Pending::before(&self.state, &edit);
        let undo = self.state.apply(edit).map_err(|cause| refusal(cause.to_string()))?;
        self.record(description, undo, None);
        Ok(())
    }
}

/// The same however a keyboard composes accents, and whether it is typed in a box or on a line.
fn letters(password: &str) -> Vec<u8> {
    unicode_normalization::UnicodeNormalization::nfc(password.trim()).collect::<String>().into_bytes()
}

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(&Location::default(), message)
}
