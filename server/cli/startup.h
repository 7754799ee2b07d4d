/* Keeps OpenBLAS from starting threads that trnd never uses.
 *
 * As it loads, before main, OpenBLAS starts a thread for each processor that it may run on. Each
 * reserves a large buffer and spins for a tenth of a second, which is as long as many a job takes.
 * Its own remedy is an environment variable, which a program cannot set that early. So the process
 * is held to one processor while its libraries load.
 */
#ifndef TRND_CLI_STARTUP_H
#define TRND_CLI_STARTUP_H

/* Gives the process its name, and its processors back. main calls it first. */
void startup_finish(void);

/* For a process that runs one job and ends: the heap grows in long steps and is not given back,
 * since each change to the address space stops every thread. Its first step is in huge pages. */
void startup_keep_heap(void);

#endif
