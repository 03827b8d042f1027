! flang's calls through interfaces like those of mpi_f08, without the optional error code.
! REQUIRES: flang, openmpi
! RUN: %fresh && cp $(%openmpi-cc --showme:incdirs | cut -d' ' -f1)/mpif*.h . && echo > mpif-sizeof.h
! RUN: pm-fc -O2 -I. %s $(%openmpi-cc --showme:link) -lmpi_usempif08 -o app
! RUN: %openmpi-run -n 2 ./app && %dump | FileCheck %s

! CHECK: run files=1 ranks=2/2 {"p": 2} notes=[]
! CHECK: main->MPI_Bcast visits=4 bytes=58 comm_size=2

program broadcast
  implicit none
  include 'mpif-handles.h'
  type, bind(C) :: handle
    integer :: mpi_val
  end type
  interface
    subroutine MPI_Init_f08(error)
      integer, optional :: error
    end subroutine
    subroutine MPI_Finalize_f08(error)
      integer, optional :: error
    end subroutine
    subroutine MPI_Bcast_f08(buffer, count, datatype, root, communicator, error)
      import :: handle
      !dir$ ignore_tkr buffer
      real :: buffer(*)
      integer :: count, root
      type(handle) :: datatype, communicator
      integer, optional :: error
    end subroutine
  end interface
  double precision :: values(3) = 1
  character(5) :: word = 'hello'

  call MPI_Init_f08()
  call MPI_Bcast_f08(values, 3, handle(MPI_DOUBLE_PRECISION), 0, handle(MPI_COMM_WORLD))
  call MPI_Bcast_f08(word, 5, handle(MPI_CHARACTER), 0, handle(MPI_COMM_WORLD))
  call MPI_Finalize_f08()
end program
