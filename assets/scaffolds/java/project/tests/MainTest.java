import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

public class MainTest {
    public static void main(String[] args) throws Exception {
        // The program ends without an exception. Give it input here once it needs some.
        run("");

        // Add your own, such as:
        // assertEquals(9, Main.square(3));
        // assertEquals("9", run("3\n").strip());

        System.out.println("All tests passed.");
    }

    /** Runs the program as if the input had been typed, and returns what it printed. */
    static String run(String input, String... args) throws Exception {
        PrintStream screen = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setIn(new ByteArrayInputStream(input.getBytes()));
        System.setOut(new PrintStream(printed, true));
        try {
            Main.main(args);
        } finally {
            System.setOut(screen);
        }
        return printed.toString();
    }

    // Java's own assert does nothing unless it is switched on, so it could pass by mistake.
    static void assertEquals(Object expected, Object actual) {
        if (!java.util.Objects.deepEquals(expected, actual)) {
            throw new AssertionError("expected " + expected + ", but got " + actual);
        }
    }
}
