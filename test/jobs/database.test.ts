import { testJobs } from "./test-jobs.js";

testJobs("database");
