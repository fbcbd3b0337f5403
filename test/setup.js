// A worker runs one test file after another, because a new process for each costs about a second.
// This runs before each file, so that it gets modules of its own, and no stub that another left.
import {vi} from 'vitest';

vi.resetModules();
vi.useRealTimers();
vi.unstubAllEnvs();
