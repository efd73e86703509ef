package net.ssehub.program_repair.geneseer.evaluation;

import java.io.*;
import java.util.*;

/** The other end of a conversation, written with Java's own serialization. */
public class Peer {
    static final String AWKWARD = "\0 \u00e9 \u20ac \ud83d\ude00 \ud800";

    public static void main(String[] arguments) throws Exception {
        ObjectOutputStream out = new ObjectOutputStream(System.out);
        out.flush();
        ObjectInputStream in = new ObjectInputStream(System.in);
        try {
            while (true) {
                Object value = in.readObject();
                out.writeObject(arguments[0].equals("echo") ? value : answer((String) value, in, out));
                out.flush();
            }
        } catch (EOFException end) {
            // Closing the input is how a client says goodbye.
        }
    }

    static Object answer(String command, ObjectInputStream in, ObjectOutputStream out) throws Exception {
        if (command.equals("HEARTBEAT")) {
            return "alive";
        }
        String name = (String) in.readObject();
        if (command.equals("METHOD")) {
            String method = (String) in.readObject();
            out.reset();
            return method.equals(AWKWARD) ? new TestResult(name, AWKWARD, null) : null;
        }
        List<TestResult> results = new ArrayList<>();
        results.add(new TestResult(name, "adds", null));
        results.add(new TestResult(name, "removes", AWKWARD.repeat(5000)));
        switch (name) {
            case "Cart": return results;
            case "Linked": return new LinkedList<>(results);
            case "Fixed": return List.copyOf(results);
            case "Wrapped": return Collections.unmodifiableList(results);
            case "Viewed": return Arrays.asList(results.toArray());
            case "Stack": return new Stack<TestResult>();
            case "Foreign": return new Object[] {
                new int[] {1, 2}, new byte[2000], Thread.State.NEW, String.class, 1.5, 'c', true, 1L, 1f, (short) 1,
                (byte) 1, new HashMap<>(Map.of("a", results)), java.time.Duration.ZERO, new BitSet(),
                java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class},
                    (java.lang.reflect.InvocationHandler & Serializable) (proxy, method, given) -> null),
            };
            default: return Class.forName(name);
        }
    }
}

class TestResult implements Serializable {
    private static final long serialVersionUID = 5281136086896771809L;

    String testClass;
    String testMethod;
    String failureMessage;
    String failureStacktrace;

    TestResult(String testClass, String testMethod, String failureStacktrace) {
        this.testClass = testClass;
        this.testMethod = testMethod;
        this.failureStacktrace = failureStacktrace;
    }
}
