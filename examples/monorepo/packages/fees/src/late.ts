const MAX_FEE = 50;

export function lateFee(daysLate: number): number {
  return daysLate > 7 ? MAX_FEE : 10;
}
