import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;

public class Main {
    // Buckets count thousandths of a token, so they gain exactly `rate` of them each millisecond.
    private static final long SCALE = 1000;

    private record Bucket(long level, long updated) {}

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        String[] settings = input.readLine().split(" ");
        long full = Long.parseLong(settings[0]) * SCALE;
        long rate = Long.parseLong(settings[1]);
        Map<String, Bucket> buckets = new HashMap<>();
        StringBuilder output = new StringBuilder();
        int requests = 0;
        int allowed = 0;
        for (String line = input.readLine(); line != null && !line.isBlank(); line = input.readLine()) {
            String[] request = line.split(" ");
            long now = Long.parseLong(request[0]);
            long price = Long.parseLong(request[2]) * SCALE;
            Bucket bucket = buckets.getOrDefault(request[1], new Bucket(full, now));
            long level = Math.min(full, bucket.level() + (now - bucket.updated()) * rate);
            boolean fits = level >= price;
            if (fits) {
                level -= price;
                allowed++;
            }
            requests++;
            buckets.put(request[1], new Bucket(level, now));
            output.append(fits ? "allow " : "deny ").append(level / SCALE).append('\n');
        }
        System.out.println(output + "allowed " + allowed + " of " + requests);
    }
}
