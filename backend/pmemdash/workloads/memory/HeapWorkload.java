import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;

/**
 * Keeps a share of the heap full of records, and uses them at random. One operation reads and checks 16 records, and
 * replaces the last with its next version. So the versions in the heap add up to the operations that were counted.
 *
 * <p>Arguments: live bytes, threads, seed, warm-up seconds, measured seconds, milliseconds between samples, labels.
 */
public final class HeapWorkload {
    private static final int WORDS = 126; // 1 KiB with the array's header
    private static final int READS = 16;
    private static final int PAGE = 1 << 14;
    private static final java.io.File END = new java.io.File("java-heap.end");
    private static volatile boolean stopping;

    private static final class Worker extends Thread {
        final long size;
        final long seed;
        final CountDownLatch filled;
        long[][][] pages;
        volatile long operations;
        long versions, damaged, checksum;

        Worker(long size, long seed, CountDownLatch filled) {
            this.size = size;
            this.seed = seed;
            this.filled = filled;
        }

        long[] make(long slot, long version) {
            long[] record = new long[WORDS];
            long stamp = stamp(slot, version);
            record[0] = version;
            for (int i = 1; i < WORDS; i++) record[i] = stamp + i;
            return record;
        }

        long stamp(long slot, long version) {
            return mix(seed + mix(slot) + version);
        }

        long[] read(long slot) {
            long[] record = pages[(int) (slot / PAGE)][(int) (slot % PAGE)];
            long stamp = stamp(slot, record[0]), difference = 0;
            for (int i = 1; i < WORDS; i++) difference |= record[i] ^ (stamp + i);
            if (difference != 0) damaged++;
            return record;
        }

        void write(long slot, long version) {
            pages[(int) (slot / PAGE)][(int) (slot % PAGE)] = make(slot, version);
        }

        @Override
        public void run() {
            pages = new long[(int) (size / PAGE) + 1][][];
            for (int i = 0; i < pages.length; i++) pages[i] = new long[(int) Math.min(PAGE, size - (long) i * PAGE)][];
            for (long slot = 0; slot < size; slot++) write(slot, 0);
            filled.countDown();

            SplittableRandom random = new SplittableRandom(seed);
            for (long done = 0; !stopping; operations = ++done) {
                for (int i = 1; i < READS; i++) read(random.nextLong(size));
                long slot = random.nextLong(size);
                write(slot, read(slot)[0] + 1);
            }
            for (long slot = 0; slot < size; slot++) {
                long[] record = read(slot);
                versions += record[0];
                checksum += record[WORDS - 1];
            }
        }
    }

    /** The finaliser of SplitMix64. */
    private static long mix(long value) {
        value = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        value = (value ^ (value >>> 27)) * 0x94d049bb133111ebL;
        return value ^ (value >>> 31);
    }

    private static long operations(Worker[] workers) {
        long sum = 0;
        for (Worker worker : workers) sum += worker.operations;
        return sum;
    }

    private static void measure(Worker[] workers, long seconds, long intervalMs) throws InterruptedException {
        long began = System.nanoTime(), rateAt = began, rateTotal = operations(workers);
        System.out.println("sample " + System.currentTimeMillis() + " " + rateTotal);
        for (long elapsedMs = 0; elapsedMs < seconds * 1000 && !END.exists(); ) {
            Thread.sleep(intervalMs - elapsedMs % intervalMs);
            long now = System.nanoTime(), wallMs = System.currentTimeMillis(), total = operations(workers);
            elapsedMs = (now - began) / 1_000_000;
            System.out.println("sample " + wallMs + " " + total);
            if (now - rateAt >= 950_000_000) {
                System.out.println("rate " + Math.round((total - rateTotal) * 1e9 / (now - rateAt)));
                rateAt = now;
                rateTotal = total;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            try {
                error.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        Worker[] workers = new Worker[Integer.parseInt(args[1])];
        long records = Math.max(Long.parseLong(args[0]) / 1024 / workers.length, 1);
        System.out.println("pmemdash-java-heap 1");
        System.out.println("case " + String.join(" ", java.util.Arrays.copyOfRange(args, 6, args.length)));
        System.out.println("version " + System.getProperty("java.version"));

        CountDownLatch filled = new CountDownLatch(workers.length);
        for (int i = 0; i < workers.length; i++) {
            workers[i] = new Worker(records, mix(Long.parseLong(args[2]) * 4096 + i), filled);
            workers[i].start();
        }
        filled.await();
        System.out.println("ramp-up " + System.currentTimeMillis());
        Thread.sleep(Long.parseLong(args[3]) * 1000);
        measure(workers, Long.parseLong(args[4]), Long.parseLong(args[5]));

        stopping = true;
        long versions = 0, damaged = 0, checksum = 0;
        for (Worker worker : workers) {
            worker.join();
            versions += worker.versions;
            damaged += worker.damaged;
            checksum += worker.checksum;
        }
        System.out.println("audit " + operations(workers) + " " + versions + " " + damaged);
        System.out.println("checksum " + Long.toHexString(checksum));
        System.out.println("end");
    }
}
