//! How the threads of a leap hand work to each other, stop, and pause for the tables to grow.
//!
//! The caller's thread *leads*: it alone reports progress and allocates, and the leap ends when it
//! has its answer. Each member holds a read lock on the tables from start to end, so no look-up takes
//! a lock. It lets go only at a *checkpoint* at which the tables are found to be full.
//!
//! An idle member keeps *asking* for work, and one that sees the request *offers* some of its quads. An offer is only a hint of what will be
//! needed: the futures come back through the memo, and if nobody takes it, nothing is lost.

use super::tables::Tables;
use crate::plane::tree::Quad;
use crate::run::concurrent::{Padded, back_off};
use crate::run::threads::lock;
use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

/// How many futures the leader works out between two polls.
const POLL_INTERVAL: usize = 64;

/// An idle member sleeps after so many looks for work, which take some tenths of a millisecond. It then
/// looks a few times between ever longer sleeps.
const LOOKS_BEFORE_SLEEP: u32 = 1024;
const LOOKS_BETWEEN_SLEEPS: u32 = 64;
const SHORTEST_SLEEP: Duration = Duration::from_micros(50);
const LONGEST_SLEEP: Duration = Duration::from_millis(2);

/// One look reads no more offers than this, so that it costs no more in a larger team.
const OFFERS_IN_A_LOOK: usize = 16;

/// The leap has ended. If that is early, the leader has the reason.
pub struct Stopped;

/// It is told how many futures have been worked out since its last call, and may end the leap.
pub type Poll<'a> = &'a mut dyn FnMut(usize) -> Result<()>;

pub struct Team<'a> {
    tables: Padded<RwLock<Tables<'a>>>,
    is_growing: AtomicBool,
    is_stopped: AtomicBool,
    /// Some member can take work below this level. Each offer resets it, and those still idle ask again.
    request: Padded<AtomicU32>,
    /// One for each member, unless the leader is alone.
    offers: Vec<Padded<Offer>>,
}

#[derive(Default)]
struct Offer {
    /// The level of the quads' quarters, or zero if there is no offer.
    level: AtomicU32,
    quads: Mutex<Vec<Quad>>,
}

impl<'a> Team<'a> {
    pub fn new(tables: Tables<'a>, members: usize) -> Self {
        let (is_growing, is_stopped, request) = Default::default();
        let offers =
            (0..if members > 1 { members } else { 0 }).map(|_| Padded::default()).collect();
        Self { tables: Padded(tables.into()), is_growing, is_stopped, request, offers }
    }

    /// Member 0 is the leader, and has the `poll`.
    pub fn join<'t>(&'t self, number: usize, poll: Option<Poll<'t>>) -> Member<'t, 'a> {
        Member { team: self, number, tables: None, poll, work: 0, error: None }
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Tables<'a>> {
        self.tables.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The leader's part in growth. Each write lock waits for the others to let go.
    fn grow(&self) -> Result<()> {
        let write = || self.tables.write().unwrap_or_else(PoisonError::into_inner);
        let outcome = write().start_growth();
        self.read().rehash();
        let mut tables = write();
        tables.finish_growth();
        self.is_growing.store(false, Relaxed);
        outcome
    }
}

/// One thread's place in the team. When it is dropped, even by a panic, the others stop.
pub struct Member<'t, 'a> {
    team: &'t Team<'a>,
    number: usize,
    /// `None` only before the first checkpoint, during one or a sleep, and after one that failed.
    tables: Option<RwLockReadGuard<'t, Tables<'a>>>,
    poll: Option<Poll<'t>>,
    /// How many futures it has worked out since the last poll.
    work: usize,
    pub error: Option<Error>,
}

impl<'a> Member<'_, 'a> {
    #[inline(always)]
    pub fn tables(&self) -> &Tables<'a> {
        self.tables.as_ref().expect("a checkpoint has been passed")
    }

    #[inline(always)]
    pub fn is_alone(&self) -> bool {
        self.team.offers.is_empty()
    }

    /// Counts some futures, and pauses or stops if the team does. Members pass one every few microseconds.
    #[inline(always)]
    pub fn checkpoint(&mut self, futures: usize) -> Result<(), Stopped> {
        self.work += futures;
        if self.work >= POLL_INTERVAL { self.synchronise() } else { Ok(()) }
    }

    /// A checkpoint that is never skipped. A member starts with one.
    #[inline(never)]
    pub fn synchronise(&mut self) -> Result<(), Stopped> {
        let (team, work, mut tries) = (self.team, std::mem::take(&mut self.work), 0);
        let mut fail = |error| {
            self.error = Some(error);
            Stopped
        };
        if let Some(poll) = self.poll.as_mut().filter(|_| work > 0) {
            poll(work).map_err(&mut fail)?;
        }
        loop {
            // The flags are read under the lock, so that tables which are half grown are never used.
            let tables = self.tables.take().unwrap_or_else(|| team.read());
            if team.is_stopped.load(Relaxed) {
                return Err(Stopped);
            } else if !team.is_growing.load(Relaxed) {
                self.tables = Some(tables);
                return Ok(());
            }
            tables.rehash();
            drop(tables);
            match self.poll {
                Some(_) => team.grow().map_err(&mut fail)?,
                None if tries < LOOKS_BEFORE_SLEEP => back_off(&mut tries),
                None => std::thread::sleep(SHORTEST_SLEEP),
            }
        }
    }

    /// Has the tables that are short of places grown.
    pub fn grow_tables(&mut self) -> Result<(), Stopped> {
        self.team.is_growing.store(true, Relaxed);
        self.synchronise()
    }

    #[inline(always)]
    pub fn is_asked_for(&self, level: u32) -> bool {
        level < self.team.request.load(Relaxed)
    }

    /// Offers quads whose quarters are of this level, in place of its last offer.
    pub fn offer(&self, quads: impl Iterator<Item = Quad>, level: u32) {
        let offer = &self.team.offers[self.number];
        let mut list = lock(&offer.quads);
        list.clear();
        list.extend(quads);
        offer.level.store(level, Relaxed);
        self.team.request.store(0, Relaxed);
    }

    pub fn withdraw_offer(&self) {
        self.team.offers[self.number].level.store(0, Relaxed);
    }

    /// Waits until `is_over`, and gives `None`; or until it can take an offer of a level `below` this
    /// one, whose quads it moves to `quads`, and whose level it gives.
    pub fn wait(
        &mut self,
        is_over: impl Fn(&Tables) -> bool,
        below: u32,
        quads: &mut Vec<Quad>,
    ) -> Result<Option<u32>, Stopped> {
        let (request, mut looks, mut sleep) = (&self.team.request, 0, SHORTEST_SLEEP);
        loop {
            self.synchronise()?;
            if is_over(self.tables()) {
                return Ok(None);
            } else if let Some(level) = self.take_offer(looks, below, quads) {
                return Ok(Some(level));
            } else if request.load(Relaxed) < below {
                request.fetch_max(below, Relaxed);
            }
            back_off(&mut looks);
            if looks >= LOOKS_BEFORE_SLEEP && looks % LOOKS_BETWEEN_SLEEPS == 0 {
                // Growth must not wait for it to wake. Counting some work makes the leader poll.
                (self.tables, self.work) = (None, self.work + 1);
                std::thread::sleep(sleep);
                sleep = LONGEST_SLEEP.min(2 * sleep);
            }
        }
    }

    /// Takes the highest of the offers that this `look` reads, which is likely to be the most work.
    fn take_offer(&self, look: u32, below: u32, quads: &mut Vec<Quad>) -> Option<u32> {
        let mut groups = self.team.offers.chunks(OFFERS_IN_A_LOOK);
        let group = groups.nth((self.number + look as usize) % groups.len())?;
        let levels = group.iter().map(|offer| (offer.level.load(Relaxed), offer));
        let suitable = levels.filter(|(level, _)| (1..below).contains(level));
        let (level, offer) = suitable.max_by_key(|(level, _)| *level)?;
        let mut list = offer.quads.try_lock().ok()?;
        offer.level.compare_exchange(level, 0, Relaxed, Relaxed).ok()?;
        std::mem::swap(&mut *list, quads);
        Some(level)
    }
}

impl Drop for Member<'_, '_> {
    fn drop(&mut self) {
        self.team.is_stopped.store(true, Relaxed);
    }
}
